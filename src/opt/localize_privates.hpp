#pragma once

#include "ir/module.hpp"

namespace sinter::opt {

/// Turns the Private variables that only entry points touch into local ones.
void localize_privates(ir::Module& module);

}  // namespace sinter::opt
