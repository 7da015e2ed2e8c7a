#include "tests/link/generator.hpp"

#include <algorithm>
#include <array>

#include "tests/link/stage_writer.hpp"

namespace sinter::test::pipelines {
namespace {

constexpr const char* kPrelude = R"(#version 450
layout(binding = 0) uniform Frame { vec4 a; vec4 b; mat4 m; uvec4 n; } u;
layout(push_constant) uniform Push { vec4 c; } p;
)";

std::vector<std::string> choose_stages(Dice& dice) {
  if (dice.one_in(25)) {
    if (dice.one_in(2)) return {"task", "mesh", "frag"};
    return {"mesh", "frag"};
  }
  std::vector<std::string> stages = {"vert"};
  if (dice.one_in(3)) stages.insert(stages.end(), {"tesc", "tese"});
  if (dice.one_in(4)) stages.emplace_back("geom");
  stages.emplace_back("frag");
  if (stages.size() > 2 && dice.one_in(8)) stages.pop_back();
  if (stages.size() > 2 && dice.one_in(8)) stages.erase(stages.begin());
  return stages;
}

void capture_some(Dice& dice, Variables& outputs) {
  std::array<int, 2> offsets = {0, 4};
  for (Variable& output : outputs) {
    if (output.capture_size == 0 || !output.is_read || dice.one_in(2)) continue;
    const int buffer = dice.below(2);
    output.capture(buffer, offsets[buffer]);
    offsets[buffer] += output.capture_size;
  }
}

LinkOptions choose_options(Dice& dice) {
  LinkOptions options;
  options.optimizer.level = dice.one_in(12)  ? Level::None
                            : dice.one_in(8) ? Level::Size
                                             : Level::Speed;
  options.optimizer.strip_debug = dice.one_in(8);
  options.optimizer.prune_unused = dice.one_in(8);
  options.optimizer.verify_each = true;
  options.layout.all = dice.one_in(2);
  if (dice.one_in(2))
    options.layout.bindings = {{0, 0, static_cast<std::uint32_t>(dice.below(256))}};
  if (dice.one_in(10)) options.keep = {static_cast<std::uint32_t>(dice.below(4))};
  options.pack = !dice.one_in(8);
  return options;
}

}  // namespace

RandomPipeline generate(std::uint32_t seed) {
  Dice dice(seed);
  const std::vector<std::string> stages = choose_stages(dice);
  const bool has_mesh = std::ranges::count(stages, "mesh") != 0;
  const bool has_16_bits = dice.one_in(16);
  RandomPipeline pipeline{.env = has_mesh || dice.one_in(2) ? "vulkan1.2" : "vulkan1.1",
                          .options = choose_options(dice)};
  std::string prelude = kPrelude;
  if (has_mesh) prelude += "#extension GL_EXT_mesh_shader : require\n";
  if (has_16_bits) prelude += "#extension GL_EXT_shader_explicit_arithmetic_types : require\n";

  const Extras extras = {stages[0] == "vert" && dice.one_in(3),
                         stages[0] == "task" && !dice.one_in(3)};
  Variables inputs;
  if (stages[0] != "vert" && !has_mesh)
    inputs = make_interface(dice, {.prefix = "a", .is_outer = true});
  for (std::size_t i = 0; i < stages.size(); ++i) {
    const bool is_last = i + 1 == stages.size();
    const bool is_rasterised = is_last || stages[i + 1] == "frag";
    Variables outputs;
    if (stages[i] != "frag" && stages[i] != "task") {
      outputs = make_interface(
          dice, {stages[i], is_rasterised, stages[i] == "tesc", has_mesh, has_16_bits, is_last});
    }
    if (is_rasterised && !has_mesh && dice.one_in(5)) capture_some(dice, outputs);
    pipeline.sources.push_back(
        {stages[i], prelude + write_stage(dice, stages[i], inputs, outputs, extras)});
    inputs = std::move(outputs);
  }
  std::rotate(pipeline.sources.begin(), pipeline.sources.begin() + dice.below(stages.size()),
              pipeline.sources.end());
  return pipeline;
}

}  // namespace sinter::test::pipelines
