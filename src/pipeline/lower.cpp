// Lowerings run in the order of the pipeline's own steps. They build folded code, so a variant
// needs little tidying.

#include "pipeline/lower.hpp"

#include <algorithm>
#include <iterator>

#include "lower/bindings/lower_bindings.hpp"
#include "lower/color/color_output.hpp"
#include "lower/raster/rasterization.hpp"
#include "lower/samplers/samplers.hpp"
#include "lower/vertex_attributes.hpp"
#include "pipeline/runner.hpp"
#include "transform/clamp_indices.hpp"
#include "transform/guard_texels.hpp"
#include "transform/trim_capabilities.hpp"

namespace sinter::pipeline {
namespace {

using lowering::Shader;

/// The graphics stages in order, and then the compute stages. Any other module is left out.
std::vector<Shader> find_shaders(std::span<Module> modules) {
  std::vector<stage::Stage> stages;
  std::vector<stage::Stage> others;
  for (size_t i = 0; i < modules.size(); ++i) {
    ir::Module& module = ir_of(modules[i]);
    if (stage::is_graphics(module)) {
      stages.emplace_back(module,
                          modules.size() == 1 ? "the module" : "module " + std::to_string(i + 1));
    } else if (std::optional<stage::Stage> other = stage::Stage::of(module)) {
      others.push_back(*std::move(other));
    }
  }
  stage::order_stages(stages);
  std::ranges::move(others, std::back_inserter(stages));
  return {std::make_move_iterator(stages.begin()), std::make_move_iterator(stages.end())};
}

lowering::Shaders graphics_among(lowering::Shaders shaders) {
  return {shaders.begin(), std::ranges::find(shaders, ShaderStage::Compute, &Shader::kind)};
}

/// Returns whether it changed anything.
bool make_robust(ir::Module& module, const PipelineState& state) {
  const uint64_t revision = module.revision();
  if (state.robust_buffer_access) {
    transform::clamp_indices(module);
    transform::guard_texel_buffers(module);
  }
  if (state.robust_image_access) transform::guard_images(module);
  return module.revision() != revision;
}

/// Last, so that the descriptors which other state adds move too.
void move_descriptors(std::span<Module> modules, const state::Bindings& bindings) {
  if (bindings.empty()) return;
  std::vector<ir::Module*> all;
  for (Module& module : modules) all.push_back(&ir_of(module));
  lowering::bindings::lower_bindings(all, bindings);
}

/// How a module began, and what lowering has left in it for the passes to do.
struct Leftovers {
  uint64_t first_revision;
  bool had_trimmable_capability;
  bool is_untidy = false;
  bool has_clamps = false;
};

void finish(Module& handle, Leftovers left, const Options& options) {
  Runner run(handle, options);
  if (options.discard != Discard::AsWritten) run("discard");
  if (options.level != Level::None) {
    if (left.is_untidy) run.all({"localize", "split", "promote", "simplify"});
    if (left.has_clamps) run.all({"ranges", "simplify", "hoist"});
    run("dead-code");
  }
  if (options.strip_debug) run("strip-debug");
  // What a lowering declares for code that it builds lazily is in use.
  if (left.had_trimmable_capability || left.is_untidy || left.has_clamps)
    transform::drop_stale_capabilities(run.ir());
}

}  // namespace

LoweredState lower_stages(std::span<Module> modules, const PipelineState& state,
                          const Options& options) {
  std::vector<Shader> shaders = find_shaders(modules);
  const lowering::Shaders graphics = graphics_among(shaders);
  for (Shader& shader : shaders) shader.pipeline = &shaders;
  SmallVector<Leftovers> leftovers;
  for (Module& module : modules) {
    if (options.exact) ir_of(module).features |= ir::Feature::ExactFloats;
    leftovers.push_back(
        {ir_of(module).revision(), transform::has_trimmable_capability(ir_of(module))});
  }

  Stopwatch watch(options);
  LoweredState result;
  for (Module& module : modules) lowering::expect_stage(ir_of(module), state.samplers);
  lowering::lower_samplers(shaders, state.samplers);
  if (!shaders.empty() && shaders.front().kind() == ShaderStage::Vertex) {
    lowering::lower_vertex_attributes(shaders.front(), state.vertex_attributes);
  }
  lowering::lower_rasterization(graphics, state);
  lowering::lower_color_output(graphics, state.color_output, result);

  for (size_t i = 0; i < modules.size(); ++i) {
    ir::Module& module = ir_of(modules[i]);
    Leftovers& left = leftovers[i];
    for (Shader& shader : shaders) {
      if (&shader.module() != &module || module.revision() == left.first_revision) continue;
      shader.commit();
      left.is_untidy = shader.is_untidy;
    }
    left.has_clamps = make_robust(module, state);
  }
  move_descriptors(modules, state.bindings);

  for (size_t i = 0; i < modules.size(); ++i) {
    const ir::Module& module = ir_of(modules[i]);
    if (module.revision() == leftovers[i].first_revision) continue;
    result.changed_stages |= stage::flags_of(module);
    watch.report("lower", modules[i]);
    finish(modules[i], leftovers[i], options);
    watch.restart();
  }
  return result;
}

}  // namespace sinter::pipeline
