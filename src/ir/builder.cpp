#include "ir/builder.hpp"

#include "ir/decorations.hpp"
#include "ir/placement.hpp"
#include "ir/types.hpp"

namespace sinter::ir {

Value Builder::variable(Value type, Flags flags) {
  constexpr auto kStorage = grammar::StorageClass::Function;
  const Value pointer = pointer_type(module_, kStorage, type);
  const Value value = insert({Op::Variable, pointer, {}, {static_cast<uint32_t>(kStorage)}, flags});
  // Older validators want a variable of physical pointers to say whether they may alias.
  while (module_[type].op == Op::TypeArray) type = module_[type].operand(0);
  if (is_physical_pointer(module_[type])) {
    decorate(module_, value, grammar::Decoration::AliasedPointer);
  }
  return value;
}

Value Builder::load(Value pointer, Flags flags) {
  return build({Op::Load, pointee_of(module_, pointer), {pointer}, {}, flags});
}

Value Builder::extract(Value composite, uint32_t index, Flags flags) {
  const Value type = member_type(module_, module_[composite].type, index);
  return build({Op::CompositeExtract, type, {composite}, {index}, flags});
}

Value Builder::copy_as_non_uniform(Value value) {
  return insert({Op::CopyObject, module_[value].type, {value}, {}, Flag::NonUniform});
}

Value Builder::jump(RegionId target, Values arguments) {
  const Value value = insert({Op::Jump, {}, arguments});
  module_.edit(value).link = target.index();
  return value;
}

Value Builder::construct(Op op, Values operands, Words literals) {
  const Value value = insert({op, {}, operands, literals});
  const RegionId merge = module_.add_region(value, RegionKind::Merge);
  if (op == Op::Switch) return value;
  const bool is_loop = op == Op::Loop;
  const RegionId first =
      module_.add_region(value, is_loop ? RegionKind::Body : RegionKind::Arm, merge);
  if (op != Op::Scope) {
    module_.add_region(value, is_loop ? RegionKind::Continuing : RegionKind::Arm, first);
  }
  return value;
}

Value Builder::with_results(Value construct, Values types) {
  for (const Value type : types) module_.add_param(module_[construct].merge(), type);
  return construct;
}

}  // namespace sinter::ir
