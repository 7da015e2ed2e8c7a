#pragma once

#include "ir/module.hpp"

namespace sinter::opt {

/// Turns each cheap If that only computes values into Selects.
void form_selects(ir::Module& module);

}  // namespace sinter::opt
