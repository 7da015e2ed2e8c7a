#pragma once

#include "ir/module.hpp"

namespace sinter::spirv {

/// Folding can leave a negative constant as an index, in code that never runs or that robust buffer
/// access catches. spirv-val refuses that, so this spells the same bits as an unsigned number.
void legalize_indices(ir::Module& module);

}  // namespace sinter::spirv
