#pragma once

#include "ir/module.hpp"

namespace sinter::opt {

/// Turns the local variables that are only loaded and stored into values.
void promote_variables(ir::Module& module);

}  // namespace sinter::opt
