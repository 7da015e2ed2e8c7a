#pragma once

#include "ir/module.hpp"

namespace sinter::transform {

/// Leaves no Unreachable in the body of a loop, where some drivers mishandle it.
void break_at_unreachable(ir::Module& module);

}  // namespace sinter::transform
