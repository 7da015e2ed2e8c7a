#pragma once

#include "ir/module.hpp"

namespace sinter::opt {

/// Folds the integer comparisons, masks and clamps that the range of their operands decides.
void fold_ranges(ir::Module& module);

}  // namespace sinter::opt
