#pragma once

#include "ir/module.hpp"

namespace sinter::transform {

/// Removes the members of structs that nothing reads. The others keep their offsets.
void remove_dead_members(ir::Module& module);

}  // namespace sinter::transform
