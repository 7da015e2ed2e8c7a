#pragma once

#include "ir/module.hpp"

namespace sinter::opt {

/// Drops NonUniform from, and subgroup operations on, values that all invocations agree on.
void fold_uniform(ir::Module& module);

}  // namespace sinter::opt
