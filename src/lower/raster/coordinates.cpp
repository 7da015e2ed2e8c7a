// The last stage moves Position to Vulkan's clip space, and the fragment stage moves what it sees
// of the framebuffer back to the shader's own.

#include "lower/raster/outputs.hpp"
#include "lower/raster/steps.hpp"
#include "lower/raster/turn.hpp"
#include "lower/values.hpp"

namespace sinter::lowering {
namespace {

using ir::Topic;

void move_position(Shader& shader, const state::Rasterization& state) {
  expect_exits(shader, state.flip_y ? "flipY" : "negativeOneToOne");
  const bool has_position = edit_position(shader, [&](const Term& p) {
    const Term w = p[3];
    const Term y = state.flip_y ? -p[1] : p[1];
    const Term z = state.negative_one_to_one ? (p[2] + w) * 0.5 : p[2];
    return join({p[0], y, z, w});
  });
  if (!has_position) return;
  if (state.negative_one_to_one)
    shader.add_duty({.topic = Topic::SwitchOff, .name = "negativeOneToOne"});
  if (state.flip_y) {
    if (reverses_winding(state)) shader.add_duty({.topic = Topic::FlipFrontFace});
    shader.add_duty({.topic = Topic::MirrorViewports});
  }
}

}  // namespace

void lower_coordinates(const Pipeline& pipeline, const state::Rasterization& state) {
  if (pipeline.last != nullptr && (state.flip_y || state.negative_one_to_one)) {
    move_position(*pipeline.last, state);
  }
  if (pipeline.fragment == nullptr) return;
  Shader& fragment = *pipeline.fragment;
  // A later edit comes between the input and an earlier one.
  if (state.pixel_center_integer) {
    edit_input(fragment, grammar::BuiltIn::FragCoord, [&](const Term& p) {
      return p - constant(fragment.builder(), kFloat, {0.5, 0.5, 0, 0});
    });
  }
  if (!state.flip_y) return;
  hide_turn(fragment, {.negates = {false, true}},
            [&](uint32_t /*axis*/) { return load_value(fragment, *state.flip_y, "flipY", 0, 1); });
}

}  // namespace sinter::lowering
