#include "link/weighted_sums.hpp"

#include "ir/constants.hpp"

namespace sinter::linker {

using namespace ir;

WeightedSums::WeightedSums(const Boundary& boundary)
    : module_(boundary.consumer.module()),
      coordinate_(boundary.consumer.built_in_variable(grammar::StorageClass::Input,
                                                      grammar::BuiltIn::TessCoord)),
      is_triangle_(boundary.has_mode(grammar::ExecutionMode::Triangles)) {}

std::optional<WeightedSum> WeightedSums::match(Lane lane) const {
  if (op_of(lane) == Op::GlslFMix) return match_mix(lane, true);
  Terms terms;
  if (!is_triangle_ || !add_terms(lane, terms, 2)) return std::nullopt;
  WeightedSum sum = {{.count = 3}, terms[0]};
  for (uint32_t axis = 0; axis < terms.size(); ++axis) {
    const std::optional<uint32_t> vertex = vertex_of(terms[axis]);
    if (!vertex || array_of(terms[axis]) != array_of(terms[0])) return std::nullopt;
    sum.weights.vertices[axis] = *vertex;
  }
  return sum;
}

std::optional<WeightedSum> WeightedSums::match_mix(Lane lane, bool may_nest) const {
  if (op_of(lane) != Op::GlslFMix) return std::nullopt;
  const std::optional<uint32_t> axis = axis_of(operand_of(lane, 2));
  if (!axis) return std::nullopt;
  const Lane first = operand_of(lane, 0);
  const Lane second = operand_of(lane, 1);
  const std::optional<uint32_t> i = vertex_of(first.value);
  const std::optional<uint32_t> j = vertex_of(second.value);
  if (i && j && array_of(first.value) == array_of(second.value)) {
    return WeightedSum{{2, {*i, *j}, {*axis}}, first.value};
  }
  if (!may_nest) return std::nullopt;
  const std::optional<WeightedSum> near = match_mix(first, false);
  const std::optional<WeightedSum> far = match_mix(second, false);
  if (!near || !far || near->weights.axes != far->weights.axes ||
      array_of(near->load) != array_of(far->load)) {
    return std::nullopt;
  }
  const Weights& a = near->weights;
  const Weights& b = far->weights;
  return WeightedSum{
      {4, {a.vertices[0], a.vertices[1], b.vertices[0], b.vertices[1]}, {a.axes[0], *axis}},
      near->load};
}

bool WeightedSums::add_terms(Lane lane, Terms& terms, int depth) const {
  const auto add_operand = [&](uint32_t index) {
    return depth > 0 && add_terms(operand_of(lane, index), terms, depth - 1);
  };
  const Op op = op_of(lane);
  if (op == Op::FAdd) return add_operand(0) && add_operand(1);
  if (op != Op::FMul && op != Op::VectorTimesScalar && op != Op::GlslFma) return false;
  return add_product(operand_of(lane, 0), operand_of(lane, 1), terms) &&
         (op != Op::GlslFma || add_operand(2));
}

bool WeightedSums::add_product(Lane first, Lane second, Terms& terms) const {
  if (axis_of(first)) std::swap(first, second);
  const std::optional<uint32_t> axis = axis_of(second);
  if (!axis || terms[*axis] || !vertex_of(first.value)) return false;
  terms[*axis] = first.value;
  return true;
}

Op WeightedSums::op_of(Lane lane) const {
  const Inst& inst = module_[lane.value];
  return inst.decorations || inst.flags.has(Flag::NoContraction) ? Op::Nop : inst.op;
}

Lane WeightedSums::operand_of(Lane lane, uint32_t index) const {
  const Value operand = module_.resolve(module_[lane.value].operand(index));
  return analysis::origin_of(module_, analysis::lane_of(module_, operand, lane.index));
}

std::optional<uint32_t> WeightedSums::axis_of(Lane lane) const {
  const Inst& load = module_[lane.value];
  if (load.op != Op::Load) return std::nullopt;
  std::optional<uint32_t> axis = lane.index;
  if (load.pointer() != coordinate_) {
    axis = vertex_of(lane.value);
    if (axis && array_of(lane.value) != coordinate_) return std::nullopt;
  }
  return axis && *axis < Terms().size() ? axis : std::nullopt;
}

std::optional<uint32_t> WeightedSums::vertex_of(Value load) const {
  if (module_[load].op != Op::Load || !facts_of(module_, load).is_scalar()) return std::nullopt;
  const Inst& chain = module_[module_[load].pointer()];
  if (!chain.is_access_chain() || chain.indices().size() != 1) return std::nullopt;
  const std::optional<uint64_t> index = known_index(module_, chain.indices().front());
  return index ? std::optional(static_cast<uint32_t>(*index)) : std::nullopt;
}

Value WeightedSums::build(Builder& builder, const Weights& weights, Value type,
                          std::span<const Value> variables) const {
  const Term coordinate(builder, builder.load(coordinate_));
  std::array<Term, 4> corners;
  for (uint32_t i = 0; i < weights.count; ++i) {
    InlineVector<Value, kMaxLanes> lanes;
    for (const Value variable : variables) {
      lanes.push_back(variable ? builder.load(address(builder, variable,
                                                      {make_uint(module_, weights.vertices[i])}))
                               : make_undef(module_, scalar_type(module_, type)));
    }
    corners[i] = join(builder, lanes);
  }
  if (weights.count == 3) {
    Term sum = corners[0] * coordinate[0];
    for (const uint32_t i : {1U, 2U}) sum = sum + corners[i] * coordinate[i];
    return sum.value();
  }
  const auto mix = [&](const Term& first, const Term& second, uint32_t axis) {
    return apply(Op::GlslFMix, {first, second, coordinate[axis]});
  };
  const Term near = mix(corners[0], corners[1], weights.axes[0]);
  if (weights.count == 2) return near.value();
  return mix(near, mix(corners[2], corners[3], weights.axes[0]), weights.axes[1]).value();
}

}  // namespace sinter::linker
