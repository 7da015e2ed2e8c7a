#include "eval/constant_composites.hpp"

#include <algorithm>
#include <vector>

#include "ir/constants.hpp"
#include "support/stack.hpp"

namespace sinter::eval {

using namespace ir;

namespace {

/// A null is not spelt out beyond this.
constexpr uint32_t kMaxMembers = 65'000;

/// Null if it is not known, or may not be listed.
Value member_of(Module& module, Value composite, uint32_t index) {
  const Inst& inst = module[composite];
  if (index >= member_count(module, inst.type).value_or(0)) return {};
  const Value type = member_type(module, inst.type, index);
  if (inst.op == Op::ConstantComposite) return inst.operand(index);
  if (inst.op == Op::Undef) return make_undef(module, type);
  return inst.op == Op::ConstantNull ? make_null(module, type) : Value();
}

Value composite_of(Module& module, Value type, const std::vector<Value>& members) {
  const bool is_whole = !members.empty() && std::ranges::count(members, Value()) == 0;
  return is_whole ? module.intern({Op::ConstantComposite, type, members}) : Value();
}

Value with_member(Module& module, Value composite, Words path, Value part) {
  if (stack_is_low())
    return on_fresh_stack([&] { return with_member(module, composite, path, part); });
  if (path.empty() || !composite) return composite ? part : composite;
  const uint32_t count = member_count(module, module[composite].type).value_or(0);
  std::vector<Value> members;
  for (uint32_t i = 0; i < count && count <= kMaxMembers; ++i) {
    const Value member = member_of(module, composite, i);
    members.push_back(i == path[0] ? with_member(module, member, path.subspan(1), part) : member);
  }
  return composite_of(module, module[composite].type, members);
}

Value shuffled(Module& module, const InstSpec& spec) {
  const uint32_t second = member_count(module, module[spec.operands[0]].type).value_or(0);
  std::vector<Value> lanes;
  for (const uint32_t lane : spec.literals) {
    const bool is_first = lane < second || lane == UINT32_MAX;
    lanes.push_back(member_of(module, spec.operands[is_first ? 0 : 1],
                              is_first ? lane % std::max(second, 1U) : lane - second));
  }
  return facts(module, spec.type).is_vector() ? composite_of(module, spec.type, lanes) : Value();
}

}  // namespace

Value evaluate_composite(Module& module, const InstSpec& spec) {
  if (spec.op == Op::Select) {
    const std::optional<uint64_t> condition = known_bits(module, spec.operands[0]);
    return condition ? spec.operands[*condition != 0 ? 1 : 2] : Value();
  }
  if (spec.op == Op::CompositeExtract) {
    Value value = spec.operands[0];
    for (const uint32_t index : spec.literals) {
      const Inst& inst = module[value];
      const bool lists_members = inst.op == Op::SpecConstantComposite &&
                                 index < inst.operand_count && member_count(module, inst.type);
      value = lists_members ? inst.operand(index) : member_of(module, value, index);
    }
    return value;
  }
  const auto is_known = [&](Value operand) {
    return module[operand].has(Trait::Constant) || module[operand].op == Op::Undef;
  };
  if (!std::ranges::all_of(spec.operands, is_known)) return {};
  if (spec.op == Op::CompositeInsert)
    return with_member(module, spec.operands[1], spec.literals, spec.operands[0]);
  return spec.op == Op::VectorShuffle ? shuffled(module, spec) : Value();
}

}  // namespace sinter::eval
