#pragma once

#include "ir/module.hpp"

namespace sinter::opt {

/// Replaces loads by the values last stored or loaded, and drops stores that nothing can see.
void forward_memory(ir::Module& module);

}  // namespace sinter::opt
