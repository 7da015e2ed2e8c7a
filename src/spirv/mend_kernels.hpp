// Forms that llvm-spirv writes and drivers take, although SPIR-V forbids them.
#pragma once

#include "ir/module.hpp"

namespace sinter::spirv {

/// For a plain constant, not yet declared, that may hold variables and computed addresses.
void mend_composite(ir::Module& module, ir::Value composite);

/// The rest, once the whole module has been read.
void mend_kernel(ir::Module& module);

}  // namespace sinter::spirv
