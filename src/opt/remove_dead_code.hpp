#pragma once

#include "ir/module.hpp"

namespace sinter::opt {

/// Removes the code, parameters, functions and declarations that no effect depends on. Bindings,
/// specialisation constants and inputs are removed only if `prune_interface` is set.
void remove_dead_code(ir::Module& module, bool prune_interface);

}  // namespace sinter::opt
