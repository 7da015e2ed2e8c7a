#pragma once

#include "ir/module.hpp"

namespace sinter::transform {

/// Does RelaxedPrecision arithmetic on scalars and vectors in 16-bit floats.
void convert_relaxed_to_half(ir::Module& module);

}  // namespace sinter::transform
