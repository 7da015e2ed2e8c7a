// Checks the invariants of inst.hpp. Both functions throw an InvalidInput failure that names the
// first one broken; a caller that made the IR itself reports that as its own fault.
#pragma once

#include "ir/module.hpp"

namespace sinter::ir {

/// Checks links, scopes, jumps and types throughout. Each instruction must fit its grammar.
void verify(const Module& module);

/// Checks the types of one instruction, whose operands fit its grammar. Passes rely on this for
/// every op that they look into, so whatever reads a module calls it.
void check_types(const Module& module, const Inst& inst);

}  // namespace sinter::ir
