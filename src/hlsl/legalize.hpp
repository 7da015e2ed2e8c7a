#pragma once

#include "ir/module.hpp"

namespace sinter::hlsl {

/// Makes legal SPIR-V of what HLSL compilers emit, in which textures, samplers and buffers are
/// copied like any other value. Fails, naming the cause, if one cannot be traced to its binding.
void legalize(ir::Module& module);

/// Does that only to a module that has a mistyped pointer, or a variable of resources that can be
/// removed. Outside Vulkan such a variable may be legal.
void legalize_if_needed(ir::Module& module);

}  // namespace sinter::hlsl
