#pragma once

#include "ir/module.hpp"

namespace sinter::transform {

/// Removes names, source text, lines and debug records. DebugPrintf is an effect, and stays.
void strip_debug_info(ir::Module& module);

}  // namespace sinter::transform
