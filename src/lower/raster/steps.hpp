// The steps of lower_rasterization. Each does nothing if its state is off.
#pragma once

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
void lower_clipping(const Pipeline& pipeline, const state::Rasterization& state);
/// The depth range, the Y flip and the pixel centre.
void lower_coordinates(const Pipeline& pipeline, const state::Rasterization& state);

}  // namespace sinter::lowering
