#include "analysis/lanes.hpp"

#include <algorithm>

#include "ir/decorations.hpp"

namespace sinter::analysis {

using namespace ir;

namespace {

/// Folded code has few moves in a row. The bound keeps the work linear on any other.
constexpr int kMaxMoves = 16;

/// The first lane of the part that an extract or an insert names.
uint32_t first_lane_at(const Module& module, Value composite, Words path) {
  const Value type = module[composite].type;
  if (path.empty()) return 0;
  if (module[type].op != Op::TypeMatrix) return path[0];
  return path[0] * column_facts(module, type).lanes + (path.size() > 1 ? path[1] : 0);
}

Lane follow_moves(const Module& module, Lane lane, bool stops_at_scalar) {
  for (int moves = 0; moves < kMaxMoves; ++moves) {
    const Inst& inst = module[lane.value];
    if (inst.op == Op::Undef) return {};
    if (!only_copies(inst.op) && inst.op != Op::ConstantComposite) break;
    if (stops_at_scalar && inst.op == Op::CompositeExtract) break;
    if (!is_transparent(inst) || !moves_vector_lanes(module, inst.spec())) break;
    lane = source_of(module, inst.spec(), lane.index);
  }
  return lane;
}

}  // namespace

bool moves_lanes(const Module& module, const InstSpec& spec) {
  return only_copies(spec.op) && lane_count(module, spec.type) != 0 &&
         std::ranges::all_of(spec.operands, [&](Value v) { return lanes_in(module, v) != 0; });
}

bool moves_vector_lanes(const Module& module, const InstSpec& spec) {
  const auto is_vector = [&](size_t i) { return facts_of(module, spec.operands[i]).is_vector(); };
  switch (spec.op) {
    case Op::CompositeExtract: return is_vector(0);
    case Op::VectorShuffle:
      return facts(module, spec.type).is_vector() && is_vector(0) && is_vector(1);
    case Op::CompositeInsert:
    case Op::ConstantComposite: return facts(module, spec.type).is_vector();
    case Op::CompositeConstruct:
      // A vector of one component has no lanes.
      for (const Value part : spec.operands) {
        if (facts_of(module, part).lanes == 0) return false;
      }
      return facts(module, spec.type).is_vector();
    default: return false;
  }
}

Lane source_of(const Module& module, const InstSpec& spec, uint32_t index) {
  const Value first = spec.operands[0];
  switch (spec.op) {
    case Op::CompositeExtract: return {first, first_lane_at(module, first, spec.literals) + index};
    case Op::CompositeInsert: {
      const Value base = spec.operands[1];
      const uint32_t within = index - first_lane_at(module, base, spec.literals);
      return within < lanes_in(module, first) ? Lane{first, within} : Lane{base, index};
    }
    case Op::Transpose: {
      const uint32_t rows = column_facts(module, spec.type).lanes;
      return {first, index % rows * (lane_count(module, spec.type) / rows) + index / rows};
    }
    case Op::VectorShuffle: index = spec.literals[index]; break;
    default: break;
  }
  for (const Value part : spec.operands) {
    const uint32_t lanes = lanes_in(module, part);
    if (index < lanes) return {part, index};
    index -= lanes;
  }
  return {};
}

Lane holder_of(const Module& module, Lane lane) { return follow_moves(module, lane, true); }
Lane origin_of(const Module& module, Lane lane) { return follow_moves(module, lane, false); }

bool is_lanewise(const Module& module, const Inst& inst) {
  if (grammar::has(lane_op(inst.op), Trait::Lanewise)) return true;
  if (inst.op != Op::Select && inst.op != Op::Bitcast) return false;
  const uint32_t count = lane_count(module, inst.type);
  return count != 0 && count == lanes_in(module, inst.operands().back());
}

}  // namespace sinter::analysis
