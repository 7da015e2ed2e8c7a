#pragma once

#include "ir/module.hpp"

namespace sinter::opt {

/// Propagates copies, folds, merges equal instructions and tidies control flow, in one walk.
void simplify(ir::Module& module);
/// The same, in the functions with these bodies alone.
void simplify_in(ir::Module& module, List<ir::RegionId> bodies);

}  // namespace sinter::opt
