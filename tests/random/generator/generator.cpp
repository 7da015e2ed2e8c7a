// What every production shares: emitting, the scope, and constants.
#include "generator.hpp"

#include <algorithm>

namespace sinter::random {

Value Generator::emit(spv::Op op, Type type, const Words& operands) {
  const Id type_id = builder_.id(type);
  const Id result = builder_.fresh();
  emit(op, concat({type_id, result}, operands));
  return {result, type};
}

Value Generator::compute(spv::Op op, Type type, const Words& operands) {
  const Value result = emit(op, type, operands);
  repeatable_[result] = {op, operands};
  return result;
}

Value Generator::glsl(GLSLstd450 op, Type type, const Words& operands) {
  return compute(spv::OpExtInst, type, concat({builder_.glsl(), op}, operands));
}

Value Generator::remember(Value value, Key key) {
  if (std::find(scope_.begin(), scope_.end(), value.id) == scope_.end()) {
    value.key = key;
    scope_.push_back(value);
  }
  return value;
}

Value Generator::recall(Node& node, Type type) {
  const auto fits = [&](const Value& value) { return value.type == type; };
  const Value* any = node.elect(scope_, fits);
  if (!any) return {};
  // Favouring the latest makes long chains of dependent values.
  return node.chance(35) ? *std::find_if(scope_.rbegin(), scope_.rend(), fits) : *any;
}

Type Generator::any_integer(Node& node, Word lanes) {
  return builder_.vector(node.pick(integers_), lanes);
}

std::uint64_t Generator::edge_bits(Node& node, Word width) {
  const std::uint64_t one = 1;
  const std::uint64_t power = one << node.below(width);
  // The bounds of narrower types are where conversions go wrong.
  const std::uint64_t bound = one << std::min(node.pick({7U, 8U, 15U, 16U, 31U, 32U}), width - 1);
  const std::uint64_t sign = one << (width - 1);
  const std::uint64_t small = node.below(9);
  return node.pick<std::uint64_t>(
      {0,          0,     1,        1,        2,           ~one + 1,   ~one + 1, small,
       small,      small, ~small,   power,    power - 1,   ~power + 1, bound,    bound - 1,
       ~bound + 1, sign,  sign - 1, sign + 1, node.bits(), node.bits()});
}

Value Generator::any_constant(Node node, Type type) {
  switch (type->kind) {
    case Kind::Bool: return builder_.constant(type, node.below(2));
    case Kind::Int: return builder_.constant(type, edge_bits(node, type->width));
    case Kind::Float: return builder_.real_constant(type, node.pick({0, 0, 1, 1, -1, 2, 3, -5, 8}));
    default: break;
  }
  if (node.chance(10)) return builder_.constant(spv::OpConstantNull, type, {});
  const bool splat = type->kind == Kind::Vector && node.chance(50);
  Words parts;
  for (const Type part : type->parts) {
    parts.push_back(splat && !parts.empty() ? parts[0] : any_constant(node.child(), part).id);
  }
  return builder_.constant(spv::OpConstantComposite, type, parts);
}

}  // namespace sinter::random
