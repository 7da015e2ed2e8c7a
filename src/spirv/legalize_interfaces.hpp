#pragma once

#include "ir/module.hpp"

namespace sinter::spirv {

/// From SPIR-V 1.4 an entry point must list every variable that it reaches, and llvm-spirv misses
/// some. This adds them to a kernel's.
void legalize_interfaces(ir::Module& module);

}  // namespace sinter::spirv
