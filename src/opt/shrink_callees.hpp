#pragma once

#include "opt/inline_calls.hpp"

namespace sinter::opt {

/// Cleans up each function that `inline_calls` would copy, so that the work is done once for all
/// the copies.
void shrink_callees(ir::Module& module, InlineGoal goal);

}  // namespace sinter::opt
