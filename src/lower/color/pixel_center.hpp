#pragma once

#include "lower/shader.hpp"

namespace sinter::lowering {

/// Whether an input makes it run for each sample.
bool runs_per_sample(const Shader& shader);

/// For a shader that was written to run for each pixel, but now runs for each sample.
void take_inputs_at_pixel_center(Shader& shader);

}  // namespace sinter::lowering
