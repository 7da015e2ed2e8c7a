// Forms that llvm-spirv writes and drivers take, although SPIR-V forbids them.
#pragma once

#include "ir/module.hpp"

namespace sinter::spirv {

/// For a plain constant, not yet declared, that may hold variables and computed addresses.
void mend_composite(ir::Module& module, ir::Value composite);

/// Clang may keep a local array's first contents in a global of the private address space, which
/// becomes a local that stands outside any function. Nothing writes it, so each user gets its own.
void mend_stray_locals(ir::Module& module);

}  // namespace sinter::spirv
