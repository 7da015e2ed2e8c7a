#pragma once

#include "ir/module.hpp"

namespace sinter::opt {

/// Spells each OpCopyMemory to or from a local as a Load and a Store, which other passes know.
void expand_memory_copies(ir::Module& module);

}  // namespace sinter::opt
