#pragma once

#include "ir/module.hpp"

namespace sinter::transform {

/// Moves a module from the GLSL450 memory model to Vulkan's, and so to SPIR-V 1.3 at the least.
void upgrade_memory_model(ir::Module& module);

}  // namespace sinter::transform
