#pragma once

#include "ir/module.hpp"

namespace sinter::transform {

/// Keeps every index within its array, matrix or vector. Fails, with `InvalidOption`, if the code
/// can reach memory whose end it cannot know.
void clamp_indices(ir::Module& module);

}  // namespace sinter::transform
