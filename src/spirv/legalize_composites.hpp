#pragma once

#include "ir/module.hpp"

namespace sinter::spirv {

/// Spells a kernel's moves of vectors and structs in the forms that OpenCL's drivers take.
void legalize_composites(ir::Module& module);

}  // namespace sinter::spirv
