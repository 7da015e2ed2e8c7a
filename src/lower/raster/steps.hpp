// The steps of lower_rasterization. Each does nothing if its state is off.
#pragma once

#include <functional>
#include <set>
#include <vector>

#include "lower/shader.hpp"
#include "sinter/state.hpp"

namespace sinter::lowering {

/// The stages on either side of the rasteriser are null unless they were given.
struct Pipeline {
  Shaders shaders;
  Shader* last = nullptr;
  Shader* fragment = nullptr;
  /// Locations that no new varying may take, although the given stages may not have them.
  Locations reserved = {};
  /// Each builds whether the device would never have made the fragment.
  std::vector<std::function<Term()>> clip_tests = {};

  bool is_apart() const { return (last == nullptr) != (fragment == nullptr); }
};

/// A list from the state, which may repeat itself.
inline std::set<uint32_t> distinct(const std::vector<uint32_t>& locations) {
  return {locations.begin(), locations.end()};
}

void lower_flat_shading(const Pipeline& pipeline, const state::Rasterization& state);
void lower_two_sided_colors(const Pipeline& pipeline, const state::Rasterization& state);
void lower_color_clamp(const Pipeline& pipeline, const state::Rasterization& state);
void lower_point_sprites(const Pipeline& pipeline, const state::Rasterization& state);
void lower_point_size(const Pipeline& pipeline, const state::Rasterization& state);
void lower_clipping(Pipeline& pipeline, const state::Rasterization& state);
void lower_culling(Pipeline& pipeline, const state::Rasterization& state);
/// Discards a fragment if any of the `clip_tests` holds, as though it had never been made.
void discard_clipped(const Pipeline& pipeline);
/// The depth range, the Y flip and the pixel centre.
void lower_coordinates(const Pipeline& pipeline, const state::Rasterization& state);
void lower_pre_rotation(const Pipeline& pipeline, const state::Rasterization& state);
/// Whether the flip and the pre-rotation together make a mirror image.
bool reverses_winding(const state::Rasterization& state);
void delay_tests_for_depth_clamp(const Pipeline& pipeline, const PipelineState& state);
void lower_depth_clamp(const Pipeline& pipeline, const PipelineState& state);

}  // namespace sinter::lowering
