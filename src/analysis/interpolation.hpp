#pragma once

#include "ir/inst.hpp"

namespace sinter::analysis {

/// Whether `op` reads an input at a chosen point. Its pointer must be to the input, not to a copy.
inline bool is_interpolation(ir::Op op) {
  return op == ir::Op::GlslInterpolateAtCentroid || op == ir::Op::GlslInterpolateAtSample ||
         op == ir::Op::GlslInterpolateAtOffset;
}

}  // namespace sinter::analysis
