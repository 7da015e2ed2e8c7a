// A kernel spells every address as arithmetic on a pointer. Where that stays within one object, it
// becomes an access chain, which the passes that know variables can follow:
//
//     offset p, 0, i             =>   chain p, i
//     offset (chain a, 1), 2     =>   chain a, 3        if a has that element

#include "rewrite/addresses.hpp"

#include "ir/constants.hpp"
#include "ir/decorations.hpp"
#include "ir/kernels.hpp"
#include "support/small_vector.hpp"

namespace sinter::rewrite {

using namespace ir;

namespace {

std::optional<int64_t> known_offset(const Module& module, Value index) {
  const std::optional<uint64_t> bits = known_index(module, index);
  return bits ? std::optional(sign_extend(*bits, facts_of(module, index).width)) : std::nullopt;
}

/// The operands of a chain to the element `steps` on from the one that `chain` ends in.
bool step_along(Module& module, const Inst& chain, int64_t steps, SmallVector<Value>& operands) {
  if (!chain.is_access_chain() || chain.indices().empty() || chain.decorations) return false;
  const Value array = type_before_last_index(module, chain);
  const Value last = chain.indices().back();
  const std::optional<int64_t> start = known_offset(module, last);
  if (module[array].op != Op::TypeArray || !start) return false;
  const uint64_t index = static_cast<uint64_t>(*start) + static_cast<uint64_t>(steps);
  if (index >= member_count(module, array).value_or(0) ||
      index > width_mask(facts_of(module, last).width) >> 1) {
    return false;
  }
  operands.append(chain.operands());
  operands.back() = make_scalar(module, module[last].type, index);
  return true;
}

Value fold_offset(Builder& builder, const InstSpec& spec) {
  Module& module = builder.module();
  const std::optional<int64_t> steps = known_offset(module, spec.operands[1]);
  if (!steps) return {};
  SmallVector<Value> operands;
  const Inst& base = module[spec.operands[0]];
  bool is_in_bounds = spec.op == Op::InBoundsPtrAccessChain;
  if (*steps == 0) {
    operands.push_back(spec.operands[0]);
  } else if (step_along(module, base, *steps, operands)) {
    is_in_bounds = is_in_bounds && base.op == Op::InBoundsAccessChain;
  } else {
    return {};
  }
  operands.append(spec.operands.subspan(2));
  return builder.build(is_in_bounds ? Op::InBoundsAccessChain : Op::AccessChain, spec.type,
                       operands);
}

Value fold_pointer_cast(Builder& builder, const InstSpec& spec) {
  const Inst& source = builder.module()[spec.operands[0]];
  if (source.type == spec.type) return spec.operands[0];
  if (!is_pointer_bitcast(builder.module(), source.spec()) || source.decorations) return {};
  return builder.build(Op::Bitcast, spec.type, {source.operand(0)});
}

/// Constant memory holds its initializer for good, unless a linker may put another in its place.
Value fold_table_load(Builder& builder, const InstSpec& spec) {
  const Module& module = builder.module();
  const Inst& chain = module[spec.operands[0]];
  const Value root = chain.is_access_chain() ? chain.pointer() : spec.operands[0];
  const Values indices = chain.is_access_chain() ? chain.indices() : Values();
  const Inst& table = module[root];
  if (table.op != Op::Variable || table.storage_class() != grammar::StorageClass::UniformConstant ||
      !is_constant(module[table.initializer()]) || !facts(module, spec.type).is_data ||
      !is_fixed_path(module, pointee_of(module, root), indices)) {
    return {};
  }
  const std::optional<Words> linkage =
      find_decoration(module, root, grammar::Decoration::LinkageAttributes);
  if (linkage && grammar::LinkageType{linkage->back()} != grammar::LinkageType::Export) return {};
  if (indices.empty()) return table.initializer();
  SmallVector<uint32_t> path;
  for (const Value index : indices)
    path.push_back(static_cast<uint32_t>(known_index(module, index).value_or(0)));
  return builder.build(Op::CompositeExtract, spec.type, {table.initializer()}, path);
}

}  // namespace

Value fold_address(Builder& builder, const InstSpec& spec) {
  if (is_pointer_chain(spec.op)) return fold_offset(builder, spec);
  if (is_pointer_bitcast(builder.module(), spec)) return fold_pointer_cast(builder, spec);
  return spec.op == Op::Load ? fold_table_load(builder, spec) : Value();
}

}  // namespace sinter::rewrite
