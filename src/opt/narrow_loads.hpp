#pragma once

#include "ir/module.hpp"

namespace sinter::opt {

/// Loads only the part of a value that is used, where that saves an instruction.
void narrow_loads(ir::Module& module);

}  // namespace sinter::opt
