#pragma once

#include "ir/module.hpp"

namespace sinter::opt {

/// Unrolls, in full, the loops with a known trip count that get no larger for it. Unless
/// `may_grow` is false, also those that ask for it and those that index a local array.
void unroll_loops(ir::Module& module, bool may_grow);

}  // namespace sinter::opt
