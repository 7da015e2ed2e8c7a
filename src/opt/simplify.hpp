#pragma once

#include "ir/module.hpp"

namespace sinter::opt {

/// Propagates copies, folds, merges equal instructions and tidies control flow, in one walk.
void simplify(ir::Module& module);

}  // namespace sinter::opt
