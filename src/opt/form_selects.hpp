#pragma once

#include "ir/module.hpp"

namespace sinter::opt {

/// Turns each cheap If that only computes values into Selects. For speed, a uniform branch must be
/// cheaper still.
void form_selects(ir::Module& module, bool for_speed);

}  // namespace sinter::opt
