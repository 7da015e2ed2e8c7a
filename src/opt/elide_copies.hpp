#pragma once

#include "ir/module.hpp"

namespace sinter::opt {

/// Reads memory in place, rather than through a local copy of it, and gives a local table
/// of constants an initializer in place of its stores.
void elide_copies(ir::Module& module);

}  // namespace sinter::opt
