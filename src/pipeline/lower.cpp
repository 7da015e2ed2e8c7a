// Lowerings run in the order of the pipeline's own steps. They build folded code, so a variant
// needs little tidying.

#include "pipeline/lower.hpp"

#include <iterator>

#include "lower/color/color_output.hpp"
#include "lower/raster/rasterization.hpp"
#include "lower/vertex_attributes.hpp"
#include "pipeline/runner.hpp"

namespace sinter::pipeline {
namespace {

using lowering::Shader;

std::vector<Shader> graphics_stages(std::span<Module> modules) {
  std::vector<stage::Stage> stages;
  for (size_t i = 0; i < modules.size(); ++i) {
    ir::Module& module = ir_of(modules[i]);
    if (!stage::is_graphics(module)) continue;
    stages.emplace_back(module,
                        modules.size() == 1 ? "the module" : "module " + std::to_string(i + 1));
  }
  stage::order_stages(stages);
  return {std::make_move_iterator(stages.begin()), std::make_move_iterator(stages.end())};
}

void finish(Shader& shader, Module& handle, const Options& options, Stopwatch& watch) {
  Runner run(handle, options);
  shader.commit();
  watch.report("lower", handle);
  if (options.discard != Discard::AsWritten) run("discard");
  if (options.level != Level::None) {
    if (shader.is_untidy) run.all({"localize", "split", "promote", "simplify"});
    run("dead-code");
  }
  if (options.strip_debug) run("strip-debug");
}

}  // namespace

LoweredState lower_stages(std::span<Module> modules, const PipelineState& state,
                          const Options& options) {
  std::vector<Shader> shaders = graphics_stages(modules);
  for (Shader& shader : shaders) shader.pipeline = &shaders;
  std::vector<uint64_t> revisions;
  for (Module& module : modules) {
    if (options.exact) ir_of(module).features |= ir::Feature::ExactFloats;
    revisions.push_back(ir_of(module).revision());
  }

  Stopwatch watch(options);
  LoweredState result;
  if (!shaders.empty() && shaders.front().kind() == ShaderStage::Vertex) {
    lowering::lower_vertex_attributes(shaders.front(), state.vertex_attributes);
  }
  lowering::lower_rasterization(shaders, state.rasterization);
  lowering::lower_color_output(shaders, state.color_output, result);

  for (Shader& shader : shaders) {
    for (size_t i = 0; i < modules.size(); ++i) {
      const ir::Module& module = ir_of(modules[i]);
      if (&module != &shader.module() || module.revision() == revisions[i]) continue;
      result.changed_stages |= static_cast<uint32_t>(shader.kind());
      finish(shader, modules[i], options, watch);
      watch.restart();
    }
  }
  return result;
}

}  // namespace sinter::pipeline
