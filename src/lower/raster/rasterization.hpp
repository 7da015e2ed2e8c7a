// What happens between the last vertex and the start of the fragment shader.
#pragma once

#include "lower/shader.hpp"
#include "sinter/state.hpp"

namespace sinter::lowering {

/// Must run before any lowering that adds a read of FragCoord, which a Y flip would alter.
void lower_rasterization(Shaders shaders, const state::Rasterization& state);

}  // namespace sinter::lowering
