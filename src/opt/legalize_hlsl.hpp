#pragma once

#include "ir/module.hpp"

namespace sinter::opt {

/// Makes legal SPIR-V of what HLSL compilers emit, in which textures, samplers and buffers are
/// copied like any other value. Fails, naming the cause, if one cannot be traced to its binding.
void legalize_hlsl(ir::Module& module);

/// Whether a variable may hold a resource, or a pointer may be mistyped. It looks at no code.
bool needs_legalizing(const ir::Module& module);

}  // namespace sinter::opt
