// Four ways to need one If fewer, or a simpler one:
//
//     if c { A } else { B }  if c { C } else { D }     =>   if c { A; C } else { B; D }
//     if a { if b { A } }                              =>   if a && b { A }
//     if a { discard }  if b { discard }               =>   if a || b { discard }
//     if c { A; store p, x } else { B; store p, y }    =>   store p, (if c { A; x } else { B; y })
//
// Only code that is safe to speculate may stand in the way, and it moves in front. Whatever is
// convergent still runs with the same invocations.
//
// The exits of a loop stay apart. A driver counts trips by an exit that has one comparison, and
// without a count it cannot unroll the loop, or keep the arrays that it indexes in registers.

#include "opt/merge_branches.hpp"

#include <algorithm>
#include <optional>

#include "analysis/speculation.hpp"
#include "analysis/uniformity.hpp"
#include "ir/builder.hpp"
#include "ir/constants.hpp"
#include "ir/control.hpp"
#include "ir/edges.hpp"
#include "ir/restructure.hpp"
#include "ir/types.hpp"
#include "ir/walk.hpp"
#include "support/stack.hpp"

namespace sinter::opt {
namespace {

using namespace ir;

/// Of the code in the way: how far to look, and how much to speculate.
constexpr uint32_t kMaxGap = 16;
constexpr uint32_t kMaxGapCost = 10;
/// For speed, of nested Ifs: how much to speculate, and how many instructions they may guard.
constexpr uint32_t kMaxNestedGapCost = 4;
constexpr uint32_t kMaxGuarded = 8;

class BranchMerger {
 public:
  BranchMerger(Module& module, bool for_speed) : module_(module), for_speed_(for_speed) {}

  void visit(RegionId region) {
    if (stack_is_low()) return on_fresh_stack([&] { visit(region); });
    Value earlier;
    for (const Value value : module_.insts(region)) {
      const Inst& inst = module_[value];
      module_.resolve_operands(value);
      if (inst.op == Op::Jump) edges_.add(value);
      if (!inst.is_construct()) continue;
      resolve_initializers(module_, inst);
      for (const RegionId inner : module_.regions(inst)) visit(inner);
      if (!is_plain_if(inst)) {
        earlier = {};
        continue;
      }
      join_nested(value);
      if (!earlier || !(join_equal(earlier, value) || join_exits(earlier, value))) earlier = value;
      // Last, as the walk skips what this puts behind the If: its operands must stay as they are.
      sink_stores(earlier);
    }
  }

 private:
  bool rejoins(RegionId arm) const {
    const Inst& last = module_[module_[arm].last];
    return last.op == Op::Jump && last.target() == module_[module_[arm].owner].merge();
  }

  /// An If with no hint, whose merge is reached only from the ends of its arms.
  bool is_plain_if(const Inst& inst) const {
    if (inst.op != Op::If || inst.literal_count != 1 || inst.literal(0) != 0) return false;
    const uint32_t ends = (rejoins(module_.first_region(inst)) ? 1 : 0) +
                          (rejoins(module_.second_region(inst)) ? 1 : 0);
    return ends != 0 && ends == edges_.count(inst.merge());
  }

  bool is_empty(RegionId arm) const {
    return rejoins(arm) && module_[arm].first == module_[arm].last;
  }
  const Inst& end_of(RegionId arm) const { return module_[module_[arm].last]; }
  RegionId arm_of(const Inst& op_if, bool side) const {
    return side ? module_.first_region(op_if) : module_.second_region(op_if);
  }

  /// Whether the code from `first` up to `end` may run early, at no more than `budget`, and does
  /// not need the results of `passed`.
  bool can_hoist(Value first, Value end, uint32_t budget, const Inst& passed) {
    uint32_t count = 0;
    for (Value value = first; value != end; value = module_[value].next) {
      const Inst& inst = module_[value];
      const uint32_t cost = speculation_.cost(inst).value_or(UINT32_MAX);
      const auto is_result = [&](Value operand) {
        return module_[operand].parent == passed.merge();
      };
      if (++count > kMaxGap || cost > budget || std::ranges::any_of(inst.operands(), is_result)) {
        return false;
      }
      budget -= cost;
    }
    return true;
  }

  void hoist(Value first, Value end, Value before) {
    for (const Value value : module_.list(first)) {
      if (value == end) return;
      module_.hoist(value, before);
    }
  }

  bool join_equal(Value first, Value second) {
    const Inst& a = module_[first];
    const Inst& b = module_[second];
    // The test that ends a continuing region may hold nothing but its exit.
    const bool is_loop_test = module_[b.parent].kind == RegionKind::Continuing &&
                              loop_test_of(module_, b.parent) == second;
    if (a.condition() != b.condition() || is_loop_test || edges_.count(a.merge()) != 2 ||
        !can_hoist(a.next, second, UINT32_MAX - 1, a)) {
      return false;
    }
    hoist(a.next, second, first);
    edges_.clear(a.merge());
    for (const bool side : {true, false}) append_arm(arm_of(b, side), arm_of(a, side));
    for (const Value result : module_[b.merge()].params) {
      module_.replace(result, module_.add_param_like(a.merge(), result));
    }
    module_.remove(second);
    return true;
  }

  void append_arm(RegionId source, RegionId arm) {
    const Value old_end = module_[arm].last;
    const Inst& exit = module_[old_end];
    if (exit.operand_count != 0) {
      builder_.move_before(old_end);
      walk(module_, source, [&](Value value, const Inst& inst) {
        for (uint32_t i = 0; i < inst.operand_count; ++i) {
          const Inst& operand = module_[inst.operand(i)];
          if (operand.parent != exit.target()) continue;
          module_.set_operand(
              value, i,
              builder_.keeping_non_uniform(exit.operand(operand.position()), operand.flags));
        }
      });
    }
    const bool goes_on = rejoins(source);
    const Value new_end = module_[source].last;
    module_.splice(module_[source].first, arm, goes_on ? old_end : Value());
    if (goes_on) {
      for (const Value argument : module_[new_end].operands())
        module_.add_argument(old_end, argument);
      edges_.add(old_end);
    }
    module_.remove(goes_on ? new_end : old_end);
  }

  /// The side on which an If does something, if it does nothing on the other.
  std::optional<bool> busy_side(const Inst& op_if) const {
    if (is_empty(module_.second_region(op_if))) return true;
    return is_empty(module_.first_region(op_if)) ? std::optional(false) : std::nullopt;
  }

  /// Makes `op_if` take the arm `side` just when `op` holds of it and `other` taking `other_side`.
  void combine_conditions(Value op_if, bool side, Op op, Value other, bool other_side) {
    const Value own = module_[op_if].condition();
    const Value type = module_[own].type;
    builder_.move_before(op_if);
    if (side != other_side) other = builder_.build(Op::LogicalNot, type, {other});
    // Where its own condition settles it, the other may be undefined. A Select ignores that, and a
    // logical operation would not.
    const bool settled_by = (op == Op::LogicalOr) == side;
    const Value settled = make_scalar(module_, type, settled_by ? 1 : 0);
    module_.set_operand(
        op_if, 0,
        builder_.build(Op::Select, type,
                       {own, settled_by ? settled : other, settled_by ? other : settled}));
  }

  /// Joining saves a branch, which counts only beside little other code. And a uniform branch is
  /// nearly free, while it spares the wait for whatever a varying condition is made from.
  bool is_quicker_joined(const Inst& outer, const Inst& inner, bool inner_side) {
    uint32_t count = 0;
    for (const Value value : module_.insts(arm_of(inner, inner_side))) {
      if (module_[value].is_construct() || ++count > kMaxGuarded) return false;
    }
    if (!uniform_) uniform_.emplace(module_);
    return !uniform_->holds(outer.condition()) || uniform_->holds(inner.condition());
  }

  void join_nested(Value outer) {
    const Inst& a = module_[outer];
    const std::optional<bool> side = busy_side(a);
    if (!side || !rejoins(arm_of(a, *side))) return;
    const RegionId arm = arm_of(a, *side);
    const Value arm_end = module_[arm].last;
    const Value inner = module_[arm_end].previous;
    const Inst& b = module_[inner];
    if (!is_plain_if(b)) return;
    const std::optional<bool> inner_side = busy_side(b);
    const uint32_t budget = for_speed_ ? kMaxNestedGapCost : kMaxGapCost;
    if (!inner_side || !can_hoist(module_[arm].first, inner, budget, a)) return;
    // Failing either test must give the same results.
    const Inst& skip_outer = end_of(arm_of(a, !*side));
    const Inst& skip_inner = end_of(arm_of(b, !*inner_side));
    for (uint32_t i = 0; i < skip_outer.operand_count; ++i) {
      Value result = module_[arm_end].operand(i);
      if (module_[result].parent == b.merge())
        result = skip_inner.operand(module_[result].position());
      if (result != skip_outer.operand(i)) return;
    }
    if (for_speed_ && !is_quicker_joined(a, b, *inner_side)) return;
    hoist(module_[arm].first, inner, outer);
    combine_conditions(outer, *side, Op::LogicalAnd, b.condition(), *inner_side);

    const RegionId busy = arm_of(b, *inner_side);
    const Value busy_end = module_[busy].last;
    const bool goes_on = rejoins(busy);
    module_.splice(module_[busy].first, arm, inner);
    module_.remove(inner);
    if (goes_on) {
      forward_arguments(module_, busy_end);
      module_.resolve_operands(arm_end);
    } else {
      module_.remove(arm_end);
      edges_.forget_removed(a.merge());
    }
  }

  /// What the arm does, if it only discards or leaves.
  const Inst* sole_action(RegionId arm) const {
    const Inst& first = module_[module_[arm].first];
    if (first.op == Op::DemoteToHelperInvocation) {
      return first.next == module_[arm].last && rejoins(arm) ? &first : nullptr;
    }
    return first.has(Trait::Terminator) && !rejoins(arm) ? &first : nullptr;
  }

  /// Whether `action` leaves a loop in which `op_if` stands directly.
  bool is_loop_exit(const Inst& op_if, const Inst& action) const {
    const bool leaves = action.is_return() ||
                        (action.op == Op::Jump && action.target() != module_[op_if.parent].next);
    const RegionKind kind = module_[op_if.parent].kind;
    return leaves && (kind == RegionKind::Body || kind == RegionKind::Continuing);
  }

  bool join_exits(Value first, Value second) {
    const Inst& a = module_[first];
    const Inst& b = module_[second];
    const std::optional<bool> side = busy_side(a);
    const std::optional<bool> other_side = busy_side(b);
    if (!side || !other_side || !module_[a.merge()].params.empty() ||
        !module_[b.merge()].params.empty()) {
      return false;
    }
    const Inst* action = sole_action(arm_of(a, *side));
    const Inst* other = sole_action(arm_of(b, *other_side));
    if (action == nullptr || other == nullptr || action->op != other->op ||
        action->link != other->link || !std::ranges::equal(action->operands(), other->operands()) ||
        is_loop_exit(a, *action) || !can_hoist(a.next, second, kMaxGapCost, a)) {
      return false;
    }
    hoist(a.next, second, first);
    combine_conditions(first, *side, Op::LogicalOr, b.condition(), *other_side);
    module_.remove(second);
    return true;
  }

  /// Whether an If is small, and could become Selects if it were rid of its stores.
  bool only_computes_and_stores(const Inst& op_if) {
    uint32_t count = 0;
    const auto needs_branch = [&](const Inst& inst) {
      const bool can_go = inst.op == Op::Store || inst.op == Op::If || inst.op == Op::Jump;
      return ++count > 2 * kMaxGap || !(can_go || speculation_.cost(inst));
    };
    return !any_inst(module_, module_.first_region(op_if), needs_branch) &&
           !any_inst(module_, module_.second_region(op_if), needs_branch);
  }

  void sink_stores(Value value) {
    const Inst& op_if = module_[value];
    if (edges_.count(op_if.merge()) != 2) return;
    const Value true_end = module_[module_.first_region(op_if)].last;
    const Value false_end = module_[module_.second_region(op_if)].last;
    // Where the branch stays, a sunk store only waits for both arms, and costs a copy in each.
    if (module_[module_[true_end].previous].op != Op::Store ||
        (for_speed_ && !only_computes_and_stores(op_if))) {
      return;
    }
    while (true) {
      const Value store = module_[true_end].previous;
      const Value twin = module_[false_end].previous;
      const Inst& a = module_[store];
      const Inst& b = module_[twin];
      if (a.op != Op::Store || b.op != Op::Store || a.pointer() != b.pointer() ||
          !std::ranges::equal(a.literals(), b.literals()) ||
          !analysis::is_plain_access(module_, a.spec()) ||
          analysis::may_need_agreement(module_, a) ||
          !facts_of(module_, a.stored_value()).is_data || analysis::is_bound_to_value(module_, a) ||
          analysis::is_bound_to_value(module_, b)) {
        return;
      }
      module_.add_argument(true_end, a.stored_value());
      module_.add_argument(false_end, b.stored_value());
      const Inst& stored = module_[a.stored_value()];
      const Value result = module_.add_param(op_if.merge(), stored.type);
      module_.edit(result).flags =
          analysis::precision_of(module_, a.pointer()) |
          (stored.flags & module_[b.stored_value()].flags & Flag::RelaxedPrecision);
      module_.set_operand(store, 1, result);
      module_.remove(twin);
      module_.remove(store);
      module_.insert(op_if.parent, op_if.next, store);
    }
  }

  Module& module_;
  const bool for_speed_;
  /// Found when first needed. Only a guide, so it may miss what has been added.
  std::optional<analysis::Uniformity> uniform_;
  Builder builder_{module_};
  Edges edges_{module_};
  analysis::Speculation speculation_{module_};
};

}  // namespace

void merge_branches(Module& module, bool for_speed) {
  if (!module.may_have(Op::If)) return;
  BranchMerger merger(module, for_speed);
  for_each_body(module, [&](RegionId body) { merger.visit(body); });
}

}  // namespace sinter::opt
