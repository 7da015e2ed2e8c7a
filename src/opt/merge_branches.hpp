#pragma once

#include "ir/module.hpp"

namespace sinter::opt {

/// Makes one If of two that test the same condition, or that lead to the same place. For speed,
/// nested Ifs join and stores sink only in small code.
void merge_branches(ir::Module& module, bool for_speed);

}  // namespace sinter::opt
