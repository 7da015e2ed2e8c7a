#pragma once

#include "lower/shader.hpp"
#include "sinter/state.hpp"

namespace sinter::lowering {

/// Compiles `state` into the fragment stage, if `shaders` end in one, and reports in `result`.
void lower_color_output(Shaders shaders, const state::ColorOutput& state, LoweredState& result);

}  // namespace sinter::lowering
