#include "preamble/lanes.hpp"

#include <algorithm>

namespace sinter::preamble {

using namespace ir;

namespace {

bool has_lanes_throughout(const Module& module, const Inst& inst) {
  return lane_count(module, inst.type) != 0 &&
         std::ranges::all_of(inst.operands(), [&](Value v) { return lanes_in(module, v) != 0; });
}

/// The first lane of the part that an extract or an insert names.
uint32_t first_lane(const Module& module, Value composite, Words indices) {
  const Value type = module[composite].type;
  if (indices.empty()) return 0;
  if (module[type].op != Op::TypeMatrix) return indices[0];
  return indices[0] * column_facts(module, type).lanes + (indices.size() > 1 ? indices[1] : 0);
}

}  // namespace

TypeFacts column_facts(const Module& module, Value type) {
  return facts(module, module[type].op == Op::TypeMatrix ? module[type].operand(0) : type);
}

uint32_t lane_count(const Module& module, Value type) {
  if (!module[type].has(Trait::Type)) return 0;
  const TypeFacts column = column_facts(module, type);
  const uint32_t columns = module[type].op == Op::TypeMatrix ? module[type].literal(0) : 1;
  const bool fits = (column.kind == ScalarKind::Bool || column.width == 32) && columns <= kMaxLanes;
  return fits ? columns * column.lanes : 0;
}

Value lane_type(const Module& module, Value type) {
  return scalar_type(module, module[type].op == Op::TypeMatrix ? module[type].operand(0) : type);
}

InlineVector<Source, kMaxScalars> moved_lanes(const Module& module, const Inst& inst) {
  InlineVector<Source, kMaxScalars> sources;
  if (!has_lanes_throughout(module, inst)) return sources;
  const uint32_t count = lane_count(module, inst.type);
  const auto take = [&](Value value, uint32_t first, uint32_t lanes) {
    for (uint32_t i = 0; i < lanes; ++i) sources.push_back({value, first + i});
  };
  switch (inst.op) {
    case Op::CopyObject:
    case Op::CompositeConstruct:
      for (const Value part : inst.operands()) take(part, 0, lanes_in(module, part));
      break;
    case Op::CompositeExtract:
      take(inst.operand(0), first_lane(module, inst.operand(0), inst.literals()), count);
      break;
    case Op::CompositeInsert: {
      take(inst.operand(1), 0, count);
      const uint32_t first = first_lane(module, inst.operand(1), inst.literals());
      for (uint32_t i = 0; i < lanes_in(module, inst.operand(0)); ++i) {
        sources[first + i] = {inst.operand(0), i};
      }
      break;
    }
    case Op::VectorShuffle: {
      const uint32_t split = lanes_in(module, inst.operand(0));
      for (const uint32_t lane : inst.literals()) {
        if (lane < split) {
          take(inst.operand(0), lane, 1);
        } else {
          take(lane == UINT32_MAX ? Value() : inst.operand(1), lane - split, 1);
        }
      }
      break;
    }
    case Op::Transpose: {
      const uint32_t rows = column_facts(module, inst.type).lanes;
      for (uint32_t i = 0; i < count; ++i) {
        take(inst.operand(0), i % rows * (count / rows) + i / rows, 1);
      }
      break;
    }
    default: break;
  }
  return sources;
}

bool is_lanewise(const Module& module, const Inst& inst) {
  const bool is_kind = inst.has(Trait::Lanewise) || inst.op == Op::Select ||
                       inst.op == Op::Bitcast || inst.op == Op::VectorTimesScalar ||
                       inst.op == Op::MatrixTimesScalar;
  return is_kind && has_lanes_throughout(module, inst);
}

bool is_whole_operation(Op op) {
  using enum Op;
  constexpr std::array kOps = {Any,
                               All,
                               BitFieldInsert,
                               BitFieldSExtract,
                               BitFieldUExtract,
                               Dot,
                               OuterProduct,
                               VectorTimesMatrix,
                               MatrixTimesVector,
                               MatrixTimesMatrix,
                               GlslCross,
                               GlslDeterminant,
                               GlslDistance,
                               GlslFaceForward,
                               GlslLength,
                               GlslMatrixInverse,
                               GlslNormalize,
                               GlslReflect,
                               GlslRefract,
                               GlslPackHalf2x16,
                               GlslPackSnorm2x16,
                               GlslPackSnorm4x8,
                               GlslPackUnorm2x16,
                               GlslPackUnorm4x8,
                               GlslUnpackHalf2x16,
                               GlslUnpackSnorm2x16,
                               GlslUnpackSnorm4x8,
                               GlslUnpackUnorm2x16,
                               GlslUnpackUnorm4x8};
  return std::ranges::find(kOps, op) != kOps.end();
}

}  // namespace sinter::preamble
