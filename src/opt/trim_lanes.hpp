#pragma once

#include "ir/module.hpp"

namespace sinter::opt {

/// Stops computing the lanes of vectors that nothing reads.
void trim_lanes(ir::Module& module);

}  // namespace sinter::opt
