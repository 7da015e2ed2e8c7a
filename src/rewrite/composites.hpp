// Folds for the instructions that only move the parts of composites about. Like those of folds.hpp,
// each returns a value that may stand for `spec`, or null.
#pragma once

#include "rewrite/folding_builder.hpp"

namespace sinter::rewrite {

inline bool moves_parts(ir::Op op) {
  using enum ir::Op;
  return op == CompositeExtract || op == CompositeConstruct || op == VectorShuffle ||
         op == CompositeInsert || op == VectorExtractDynamic || op == VectorInsertDynamic;
}

/// Whether a fold may take what it needs from the operands of `inst` instead.
inline bool is_transparent(const ir::Inst& inst) {
  return !inst.decorations && !inst.flags.has(ir::Flag::NonUniform);
}

ir::Value fold_composite(FoldingBuilder& builder, const ir::InstSpec& spec);

/// A lane that has neither a scalar nor a vector is undefined.
struct Lane {
  /// A scalar that holds it, if one exists.
  ir::Value scalar;
  /// The earliest vector known to hold it.
  ir::Value vector;
  uint32_t index = 0;

  bool is_undefined() const { return !scalar && !vector; }
  bool is(ir::Value other, uint32_t at) const { return vector == other && index == at; }
};

/// Where a scalar, or lane `index` of a vector, comes from.
Lane trace_lane(ir::Module& module, ir::Value value, uint32_t index);

/// For a construct, insert or shuffle whose result is a vector.
ir::Value fold_vector(FoldingBuilder& builder, const ir::InstSpec& spec);
/// Lane `index` of `vector`, if there is a better way to it than extracting it.
ir::Value fold_lane(FoldingBuilder& builder, ir::Value vector, uint32_t index, ir::Flags flags);

}  // namespace sinter::rewrite
