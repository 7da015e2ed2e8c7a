#pragma once

#include "ir/module.hpp"

namespace sinter::transform {

/// Merges equal capabilities, extensions, imports, decorations and types, as a linker leaves them.
void remove_duplicates(ir::Module& module);

}  // namespace sinter::transform
