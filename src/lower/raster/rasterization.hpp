// What happens between the last vertex and the start of the fragment shader.
#pragma once

#include "lower/shader.hpp"
#include "sinter/state.hpp"

namespace sinter::lowering {

/// Must run before any lowering that adds a read of FragCoord, which a flip or a turn would alter.
void lower_rasterization(Shaders shaders, const PipelineState& whole);

}  // namespace sinter::lowering
