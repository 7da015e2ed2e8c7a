#pragma once

#include "ir/module.hpp"

namespace sinter::opt {

/// Moves invariant code out of loops, and repeated code out of the constructs that repeat it.
void hoist_code(ir::Module& module);

}  // namespace sinter::opt
