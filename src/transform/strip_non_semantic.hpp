#pragma once

#include "ir/module.hpp"

namespace sinter::transform {

/// Removes the instructions of every NonSemantic set, debug info and printf among them, and the
/// decorations that HLSL compilers add for reflection. Names and OpLine stay.
void strip_non_semantic(ir::Module& module);

}  // namespace sinter::transform
