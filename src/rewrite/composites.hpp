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

ir::Value fold_composite(FoldingBuilder& builder, const ir::InstSpec& spec);

/// For a construct, insert or shuffle whose result is a vector.
ir::Value fold_vector(FoldingBuilder& builder, const ir::InstSpec& spec);
/// For a Select whose condition is a constant vector.
ir::Value fold_lane_choice(FoldingBuilder& builder, const ir::InstSpec& spec);
/// Lane `index` of `vector`, if there is a better way to it than extracting it.
ir::Value fold_lane(FoldingBuilder& builder, ir::Value vector, uint32_t index, ir::Flags flags);

}  // namespace sinter::rewrite
