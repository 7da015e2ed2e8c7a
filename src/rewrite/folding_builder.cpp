#include "rewrite/folding_builder.hpp"

#include <algorithm>
#include <utility>

#include "eval/evaluate.hpp"
#include "ir/constants.hpp"
#include "ir/decorations.hpp"
#include "ir/kernels.hpp"
#include "rewrite/addresses.hpp"
#include "rewrite/composites.hpp"
#include "rewrite/folds.hpp"
#include "support/small_vector.hpp"
#include "support/stack.hpp"

namespace sinter::rewrite {

using namespace ir;

[[gnu::always_inline]] inline Value FoldingBuilder::fold(const InstSpec& spec) {
  Module& ir = module();
  // A decoration may change what the instruction means.
  if (spec.decorations && !only_relaxes(ir, spec.decorations)) return {};
  if (is_kernel(ir)) [[unlikely]] {
    if (const Value folded = fold_address(*this, spec)) return folded;
  }
  if (spec.op == Op::Load) return facts(ir, spec.type).is_scalar() ? fold_lane_load(spec) : Value();
  if (spec.op == Op::AccessChain || spec.op == Op::InBoundsAccessChain) {
    const bool is_shortest = spec.operands.size() > 1 && !ir[spec.operands[0]].is_access_chain();
    return is_shortest ? Value() : fold_access_chain(spec);
  }
  if (spec.op == Op::CopyObject) {
    return loses_non_uniform(ir, spec.operands[0], spec.flags) ? Value() : spec.operands[0];
  }
  if (!facts(ir, spec.type).is_data || spec.operands.empty()) return {};

  Value result;
  if (moves_parts(spec.op)) {
    result = fold_composite(*this, spec);
  } else {
    const auto is_known = [&](Value operand) { return is_constant(ir[operand]); };
    if (is_known(spec.operands[0])) {
      if (std::ranges::all_of(spec.operands, is_known)) result = eval::evaluate(ir, spec);
      if (!result && spec.op == Op::Select) result = fold_lane_choice(*this, spec);
    }
    if (!result && rule_depth_ < kMaxRuleDepth) {
      ++rule_depth_;
      result = apply_rules(*this, spec);
      --rule_depth_;
    }
  }
  return result ? keeping_non_uniform(result, spec.flags) : result;
}

Value FoldingBuilder::build(const InstSpec& spec) {
  if (stack_is_low()) return on_fresh_stack([&] { return build(spec); });
  if (!is_mergeable(spec)) return insert(spec);
  const Value folded = fold(spec);
  return folded ? folded : find_or_insert(spec);
}

Value FoldingBuilder::find_or_insert(const InstSpec& spec) {
  if (const Value match = available_.find(module(), spec)) return match;
  const Value value = insert(spec);
  available_.insert(module(), value);
  return value;
}

Value FoldingBuilder::fold_in_place(Value value, const Inst& inst) {
  move_before(value);
  return fold(inst.spec());
}

void FoldingBuilder::settle_globals() {
  Module& ir = module();
  if (std::exchange(ir.settled_features, ir.features) != ir.features) {
    for (uint32_t index = 0; index < ir.value_count(); ++index)
      ir.settle(Value(index), Settling::Edited);
  }
  // Specialising makes constants of composites in place, with no edit to their users.
  if (!ir.may_have(Op::SpecConstantComposite)) return;
  for (const Value value : ir.insts(Section::Globals)) {
    const bool is_new = ir[value].settling == Settling::Edited;
    ir.settle(value, is_new ? Settling::JustChanged : Settling::Settled);
  }
}

/// A lane of an input or a push constant is taken from its whole vector, so that the lanes share
/// one load and can be shuffled. A buffer may be bound too short for that.
Value FoldingBuilder::fold_lane_load(const InstSpec& spec) {
  Module& ir = module();
  const Inst& chain = ir[spec.operands[0]];
  const grammar::StorageClass storage = analysis::storage_of(ir, spec.operands[0]);
  const TypeFacts lane_type = facts(ir, spec.type);
  if (!chain.is_access_chain() || chain.indices().empty() || !is_transparent(chain) ||
      !lane_type.is_scalar() || !lane_type.is_data || analysis::access_mask(spec) != 0 ||
      (storage != grammar::StorageClass::Input && storage != grammar::StorageClass::PushConstant)) {
    return {};
  }
  const Value vector = type_before_last_index(ir, chain);
  const uint64_t lane = known_index(ir, chain.indices().back()).value_or(UINT64_MAX);
  if (lane >= facts(ir, vector).lanes) return {};
  const Value pointer = build(chain.op, pointer_type(ir, storage, vector),
                              chain.operands().first(chain.operand_count - 1));
  return extract(load(pointer), static_cast<uint32_t>(lane), spec.flags);
}

/// A chain of no steps is its base, and a chain from a chain is one longer chain.
Value FoldingBuilder::fold_access_chain(const InstSpec& spec) {
  const Inst& base = module()[spec.operands[0]];
  if (spec.operands.size() == 1 && base.type == spec.type &&
      !loses_non_uniform(module(), spec.operands[0], spec.flags)) {
    return spec.operands[0];
  }
  if (!base.is_access_chain() || base.decorations) return {};
  SmallVector<Value> operands(base.operands());
  operands.append(spec.operands.subspan(1));
  return find_or_insert({base.op == spec.op ? spec.op : Op::AccessChain,
                         spec.type,
                         operands,
                         {},
                         spec.flags | (base.flags & Flag::NonUniform)});
}

}  // namespace sinter::rewrite
