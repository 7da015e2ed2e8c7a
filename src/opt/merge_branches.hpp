#pragma once

#include "ir/module.hpp"

namespace sinter::opt {

/// Makes one If of two that test the same condition, or that lead to the same place.
void merge_branches(ir::Module& module);

}  // namespace sinter::opt
