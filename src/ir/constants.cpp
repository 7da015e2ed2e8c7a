#include "ir/constants.hpp"

namespace sinter::ir {

InlineVector<uint32_t, 2> spelling_of(TypeFacts type, uint64_t bits) {
  // SPIR-V fills the rest of a narrow signed constant's word with its sign.
  bits = type.is_signed ? static_cast<uint64_t>(sign_extend(bits, type.width))
                        : bits & width_mask(type.width);
  InlineVector<uint32_t, 2> words{};
  words.push_back(static_cast<uint32_t>(bits));
  if (type.width == 64) words.push_back(static_cast<uint32_t>(bits >> 32));
  return words;
}

std::optional<LaneBits> known_lanes(const Module& module, Value value) {
  const Inst& inst = module[value];
  if (!is_constant(inst) || facts(module, inst.type).kind == ScalarKind::None) return std::nullopt;
  LaneBits lanes{};
  if (inst.op == Op::ConstantNull) return lanes;
  const Values scalars = inst.op == Op::ConstantComposite ? inst.operands() : Values(&value, 1);
  for (size_t i = 0; i < scalars.size(); ++i) {
    const std::optional<uint64_t> bits = known_bits(module, scalars[i]);
    if (!bits) return std::nullopt;
    lanes[i] = *bits;
  }
  return lanes;
}

Value make_scalar(Module& module, Value type, uint64_t bits) {
  const TypeFacts scalar = facts(module, type);
  if (scalar.kind == ScalarKind::Bool) {
    return module.intern({(bits & 1) != 0 ? Op::ConstantTrue : Op::ConstantFalse, type});
  }
  return module.intern({Op::Constant, type, {}, spelling_of(scalar, bits)});
}

Value make_constant(Module& module, Value type, const LaneBits& lanes) {
  const uint32_t count = facts(module, type).lanes;
  if (count == 1) return make_scalar(module, type, lanes[0]);
  const Value scalar = scalar_type(module, type);
  InlineVector<Value, kMaxLanes> members;
  for (uint32_t i = 0; i < count; ++i) {
    const bool repeats = i > 0 && lanes[i] == lanes[i - 1];
    members.push_back(repeats ? members[i - 1] : make_scalar(module, scalar, lanes[i]));
  }
  return module.intern({Op::ConstantComposite, type, members});
}

Value make_splat(Module& module, Value type, uint64_t bits) {
  LaneBits lanes;
  lanes.fill(bits);
  return make_constant(module, type, lanes);
}

Value make_bool(Module& module, bool value) {
  return make_scalar(module, bool_type(module), value ? 1 : 0);
}

Value make_uint(Module& module, uint32_t value) {
  return make_scalar(module, int_type(module, 32, false), value);
}

Value make_null(Module& module, Value type) {
  if (facts(module, type).kind != ScalarKind::None) return make_splat(module, type, 0);
  return module.intern({Op::ConstantNull, type});
}

Value make_undef(Module& module, Value type) { return module.intern({Op::Undef, type}); }

}  // namespace sinter::ir
