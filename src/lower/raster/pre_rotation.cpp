// A swapchain whose `preTransform` is the display's own spares the compositor a pass, but must be
// drawn already turned. Clip space is symmetrical about its middle, so turning Position turns the
// picture within the viewport, and the application moves the viewport. Rotations are clockwise.

#include <array>
#include <bit>

#include "lower/raster/outputs.hpp"
#include "lower/raster/steps.hpp"
#include "lower/raster/turn.hpp"
#include "lower/values.hpp"
#include "stage/shadows.hpp"

namespace sinter::lowering {
namespace {

struct SurfaceTransform {
  const char* name;
  Turn turn;
};

/// By the bit of VkSurfaceTransformFlagBitsKHR.
constexpr auto kSurfaceTransforms = std::to_array<SurfaceTransform>({
    {"IDENTITY", {false, {false, false}}},
    {"ROTATE_90", {true, {true, false}}},
    {"ROTATE_180", {false, {true, true}}},
    {"ROTATE_270", {true, {false, true}}},
    {"HORIZONTAL_MIRROR", {false, {true, false}}},
    {"HORIZONTAL_MIRROR_ROTATE_90", {true, {true, true}}},
    {"HORIZONTAL_MIRROR_ROTATE_180", {false, {false, true}}},
    {"HORIZONTAL_MIRROR_ROTATE_270", {true, {false, false}}},
});

const SurfaceTransform& transform_of(const state::PreRotation& rotation) {
  const auto bit = static_cast<size_t>(std::countr_zero(rotation.pre_transform));
  if (!std::has_single_bit(rotation.pre_transform) || bit >= kSurfaceTransforms.size()) {
    bad_state("preRotation.preTransform", rotation.pre_transform, " is not one known transform");
  }
  return kSurfaceTransforms[bit];
}

void turn_vertices(Shader& shader, const SurfaceTransform& transform, bool is_y_up) {
  expect_exits(shader, "preRotation");
  Turn turn = transform.turn;
  // Such a viewport negates the new y, where it used to negate the new x.
  if (is_y_up && turn.swaps) turn.negates = {!turn.negates[0], !turn.negates[1]};
  const auto move = [&](const Term& p) { return join({turn.apply_to(p), p.slice(2, 2)}); };
  if (!edit_position(shader, move)) return;

  const auto rate = find_written(shader, grammar::BuiltIn::PrimitiveShadingRateKHR);
  if (rate && turn.swaps) {
    edit_outputs(shader, {loose_output(shader, grammar::BuiltIn::PrimitiveShadingRateKHR)},
                 [&](ir::Value mask) {
                   return swap_shading_rate({shader.builder(), mask}).value();
                 });
  }
  shader.add_duty({.topic = ir::Topic::TurnViewports, .name = transform.name});
}

}  // namespace

bool reverses_winding(const state::Rasterization& state) {
  const bool mirrors = state.pre_rotation && transform_of(*state.pre_rotation).turn.mirrors();
  return mirrors != state.flip_y.has_value();
}

void lower_pre_rotation(const Pipeline& pipeline, const state::Rasterization& state) {
  if (!state.pre_rotation) return;
  const state::PreRotation& rotation = *state.pre_rotation;
  const SurfaceTransform& transform = transform_of(rotation);
  if (&transform == &kSurfaceTransforms.front()) return;
  if (pipeline.last != nullptr) {
    turn_vertices(*pipeline.last, transform, rotation.negative_viewport_height);
    if (reverses_winding(state)) pipeline.last->add_duty({.topic = ir::Topic::FlipFrontFace});
  }
  if (pipeline.fragment == nullptr) return;
  hide_turn(*pipeline.fragment, transform.turn, [&](uint32_t axis) {
    const std::optional<state::Value>& size = axis == 0 ? rotation.width : rotation.height;
    const std::string_view key = axis == 0 ? "preRotation.width" : "preRotation.height";
    if (!size) bad_state(key, "is needed, as the fragment stage reads FragCoord");
    return load_value(*pipeline.fragment, *size, key, 0, 1);
  });
}

}  // namespace sinter::lowering
