#include "preamble/lanes.hpp"

#include <algorithm>

namespace sinter::preamble {

using namespace ir;

uint32_t word_count(const ir::Module& module, Value type) {
  return analysis::has_word_lanes(module, type) ? analysis::lane_count(module, type) : 0;
}

Value join_lanes(Builder& builder, Value type, std::span<const Value> lanes) {
  const ir::Module& module = builder.module();
  if (lanes.size() == 1) return lanes[0];
  if (module[type].op != Op::TypeMatrix) return builder.build(Op::CompositeConstruct, type, lanes);
  const uint32_t rows = column_facts(module, type).lanes;
  Lanes columns;
  for (size_t first = 0; first < lanes.size(); first += rows) {
    columns.push_back(join_lanes(builder, module[type].operand(0), lanes.subspan(first, rows)));
  }
  return builder.build(Op::CompositeConstruct, type, columns);
}

Value take_lane(Builder& builder, Value value, uint32_t lane) {
  const ir::Module& module = builder.module();
  const Value type = module[value].type;
  const uint32_t rows = column_facts(module, type).lanes;
  if (module[type].op == Op::TypeMatrix) value = builder.extract(value, lane / rows);
  return rows == 1 ? value : builder.extract(value, lane % rows);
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
