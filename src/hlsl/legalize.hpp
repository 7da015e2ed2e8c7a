#pragma once

#include "ir/module.hpp"

namespace sinter::hlsl {

/// Makes legal SPIR-V of what HLSL compilers emit, in which textures, samplers and buffers are
/// copied like any other value. Fails, naming the cause, if one cannot be traced to its binding.
void legalize(ir::Module& module);

/// Does that only to a module that has a mistyped pointer, or that it can rid of a variable of
/// resources, a variable offset or a pointer that no call may take. Outside Vulkan some are legal.
void legalize_if_needed(ir::Module& module);

}  // namespace sinter::hlsl
