#pragma once

#include "ir/module.hpp"

namespace sinter::transform {

/// Loads whole vectors from uniform blocks that are one array of words, through added variables.
/// Reflection shows those, so it runs only on request. It is best run first.
void vectorize_uniforms(ir::Module& module);

}  // namespace sinter::transform
