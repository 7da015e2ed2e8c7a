// The IR keeps vectors and matrices whole, and a GPU's compiler sees their scalars, the lanes. This
// says which lanes of its operands each lane of a result comes from.
#pragma once

#include <bit>
#include <cstdint>

#include "ir/types.hpp"

namespace sinter::analysis {

/// Those of a 4 by 4 matrix, whose lanes are numbered column by column.
inline constexpr uint32_t kMaxScalars = ir::kMaxLanes * ir::kMaxLanes;

/// Bit i stands for lane i. A scalar is lane 0, and what has no lanes is asked for by all bits.
using LaneMask = uint32_t;
constexpr LaneMask lane_bit(uint32_t lane) { return 1U << lane; }
constexpr LaneMask first_lanes(uint32_t count) { return lane_bit(count) - 1; }
inline constexpr LaneMask kAllLanes = first_lanes(kMaxScalars);

/// A scalar, or one lane of a vector or a matrix.
struct Lane {
  /// Null if it is undefined.
  ir::Value value;
  uint32_t index = 0;

  bool operator==(const Lane&) const = default;
};

/// The facts of a matrix's column, or else of `type` itself.
inline ir::TypeFacts column_facts(const ir::Module& module, ir::Value type) {
  return facts(module, module[type].op == ir::Op::TypeMatrix ? module[type].operand(0) : type);
}
/// Booleans and 32-bit numbers, which every module may have, in a scalar, a vector or a matrix.
inline bool has_word_lanes(const ir::Module& module, ir::Value type) {
  const ir::TypeFacts column = column_facts(module, type);
  return column.kind == ir::ScalarKind::Bool || column.width == 32;
}

inline ir::Value lane_type(const ir::Module& module, ir::Value type) {
  return scalar_type(module,
                     module[type].op == ir::Op::TypeMatrix ? module[type].operand(0) : type);
}
/// 0 unless `type` is a scalar, a vector or a matrix.
inline uint32_t lane_count(const ir::Module& module, ir::Value type) {
  if (module[type].op != ir::Op::TypeMatrix) return facts(module, type).lanes;
  const uint32_t columns = module[type].literal(0);
  return columns <= ir::kMaxLanes ? columns * column_facts(module, type).lanes : 0;
}
inline uint32_t lanes_in(const ir::Module& module, ir::Value value) {
  return lane_count(module, module[value].type);
}

/// Whether `op` does nothing but copy parts of its operands, of whatever type, to fixed places.
inline bool only_copies(ir::Op op) {
  using enum ir::Op;
  return op == CompositeExtract || op == CompositeConstruct || op == VectorShuffle ||
         op == CompositeInsert || op == CopyObject || op == Transpose;
}
/// Whether each lane of the result is a copy of some lane of an operand.
bool moves_lanes(const ir::Module& module, const ir::InstSpec& spec);
/// Whether it builds a vector, or takes one apart, in that way.
bool moves_vector_lanes(const ir::Module& module, const ir::InstSpec& spec);
/// For such an instruction, the lane that lane `index` copies.
Lane source_of(const ir::Module& module, const ir::InstSpec& spec, uint32_t index);

/// Follows a lane of a vector back, to a scalar or to the earliest vector known to hold it.
Lane holder_of(const ir::Module& module, Lane lane);
/// The same, but goes on from a scalar that was taken from a vector.
Lane origin_of(const ir::Module& module, Lane lane);

/// Whether lane i of the result is `lane_op` of lane i of each operand, or of all of a scalar one.
bool is_lanewise(const ir::Module& module, const ir::Inst& inst);
inline ir::Op lane_op(ir::Op op) {
  return op == ir::Op::VectorTimesScalar || op == ir::Op::MatrixTimesScalar ? ir::Op::FMul : op;
}
/// What lane `index` of such an instruction takes from `operand`.
inline Lane lane_of(const ir::Module& module, ir::Value operand, uint32_t index) {
  return {operand, lanes_in(module, operand) > 1 ? index : 0};
}

/// Calls `visit(operand, mask)` for all that must be defined for `lanes` of the result to be.
template <class Visit>
void for_each_source(const ir::Module& module, const ir::Inst& inst, LaneMask lanes, Visit visit) {
  if (inst.op == ir::Op::CompositeExtract && facts_of(module, inst.operand(0)).is_vector()) {
    return visit(inst.operand(0), lane_bit(inst.literal(0)));  // By far the commonest move.
  }
  if (only_copies(inst.op) && moves_lanes(module, inst.spec())) {
    for (lanes &= first_lanes(lane_count(module, inst.type)); lanes != 0; lanes &= lanes - 1) {
      const Lane source = source_of(module, inst.spec(), std::countr_zero(lanes));
      if (source.value) visit(source.value, lane_bit(source.index));
    }
    return;
  }
  // An undefined lane could make a guarded operation undefined behaviour.
  const bool by_lane = lanes != kAllLanes && !inst.is_guarded() && is_lanewise(module, inst);
  for (const ir::Value operand : inst.operands()) {
    visit(operand, by_lane && lanes_in(module, operand) > 1 ? lanes : kAllLanes);
  }
}

}  // namespace sinter::analysis
