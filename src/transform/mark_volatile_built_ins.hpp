#pragma once

#include "ir/module.hpp"

namespace sinter::transform {

/// Makes volatile the built-ins that Vulkan says may change while an invocation runs.
void mark_volatile_built_ins(ir::Module& module);

}  // namespace sinter::transform
