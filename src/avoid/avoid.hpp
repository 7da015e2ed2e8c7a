// Other spellings for valid forms that some drivers and translators get wrong. Passes would undo
// them, so they are for a copy of a module that is about to be written, in this order.
#pragma once

#include "ir/module.hpp"

namespace sinter::avoid {

/// Every Scope, and every Switch with no case but the default, becomes a loop that runs once.
void default_switches(ir::Module& module);

/// No phi or select is of a struct or an array.
void struct_phis(ir::Module& module);

/// No value and no lane of a shuffle is undefined. The module's exits must be legal, as making them
/// so adds such values.
void undefs(ir::Module& module);

/// The integers that an operation takes and gives have one signedness: its own, if it has one.
void mixed_signs(ir::Module& module);

}  // namespace sinter::avoid
