// What the decorations of one input or output say. These suit any module, whatever its entry
// points.
#pragma once

#include <cstdint>
#include <optional>

#include "ir/module.hpp"

namespace sinter::stage {

/// Whether `variable`, or any member of the block that it holds, has `decoration`.
bool is_declared(const ir::Module& module, ir::Value variable, grammar::Decoration decoration);

bool is_per_patch(const ir::Module& module, ir::Value variable);

/// Whether `variable`, unless it is a built-in, must be an array with an element for each vertex or
/// primitive.
bool is_per_vertex(const ir::Module& module, grammar::ExecutionModel model, ir::Value variable);

/// Whether a fragment shader that lists `variable` runs for each sample. Its code need not read it.
bool forces_sample_shading(const ir::Module& module, ir::Value variable);

/// Declares what a demote needs. A driver may read HelperInvocation only once, and so miss a
/// demote, so each read of it becomes a fresh question. Returns whether there was any.
bool allow_demotes(ir::Module& module);

/// Whether `op` reads an input at a chosen point. Its pointer must be to the input, not to a copy.
inline bool is_interpolation(ir::Op op) {
  return op == ir::Op::GlslInterpolateAtCentroid || op == ir::Op::GlslInterpolateAtSample ||
         op == ir::Op::GlslInterpolateAtOffset;
}

}  // namespace sinter::stage
