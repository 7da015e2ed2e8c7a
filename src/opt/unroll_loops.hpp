#pragma once

#include "ir/module.hpp"

namespace sinter::opt {

/// Unrolls, in full, the loops with a known trip count that get no larger for it. Unless
/// `may_grow` is false, also those that turn a local array into values, and small ones that ask for
/// it.
void unroll_loops(ir::Module& module, bool may_grow);

/// The same, and every loop that asks for it, within the limits on size.
void unroll_hinted_loops(ir::Module& module);

}  // namespace sinter::opt
