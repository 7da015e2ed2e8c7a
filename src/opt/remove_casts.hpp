#pragma once

#include "ir/module.hpp"

namespace sinter::opt {

/// In a kernel, accesses memory by its own type and storage class, where a cast hid those.
void remove_casts(ir::Module& module);

}  // namespace sinter::opt
