#pragma once

#include "ir/module.hpp"

namespace sinter::transform {

/// Leaves each function with one return, at its end.
void merge_returns(ir::Module& module);

}  // namespace sinter::transform
