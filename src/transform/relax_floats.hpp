#pragma once

#include "ir/module.hpp"

namespace sinter::transform {

/// Marks the operations on 32-bit floats RelaxedPrecision. Variables and types stay as they are.
void relax_floats(ir::Module& module);

}  // namespace sinter::transform
