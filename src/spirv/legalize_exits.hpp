#pragma once

#include "ir/module.hpp"

namespace sinter::spirv {

/// Rewrites the jumps that SPIR-V cannot spell. Returns whether the module has a Scope.
bool legalize_exits(ir::Module& module);

}  // namespace sinter::spirv
