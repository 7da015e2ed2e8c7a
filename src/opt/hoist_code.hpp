#pragma once

#include "ir/module.hpp"

namespace sinter::opt {

/// Moves invariant code out of loops, and repeated code out of the constructs that repeat it.
/// For speed, only as much as is worth the registers.
void hoist_code(ir::Module& module, bool for_speed);

}  // namespace sinter::opt
