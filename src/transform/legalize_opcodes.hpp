#pragma once

#include "ir/module.hpp"

namespace sinter::transform {

/// Removes each instruction that no stage which runs it may have, such as a derivative in a vertex
/// shader. Its result becomes zero.
void legalize_opcodes(ir::Module& module);

}  // namespace sinter::transform
