#pragma once

#include "ir/module.hpp"

namespace sinter::opt {

/// Turns each cheap If that only computes values into Selects. For speed it must be cheaper, and
/// a uniform branch cheaper still.
void form_selects(ir::Module& module, bool for_speed);

}  // namespace sinter::opt
