// Each instruction goes through the folding builder, whose table of available values is scoped as
// the regions are. Each construct is tidied once its regions have been:
//
// - a known condition or selector leaves a Scope around the one region that runs;
// - a loop that never continues becomes a Scope;
// - a Scope whose only exit ends it is dissolved, and so is an arm that is the only way past an If,
//   unless the other discards;
// - a parameter whose arguments are all one visible value is replaced by it;
// - whatever follows a construct that is never left by its merge is dropped.
//
// None of these changes which invocations run an instruction together.

#include "opt/simplify.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "ir/constants.hpp"
#include "ir/control.hpp"
#include "ir/edges.hpp"
#include "ir/parameters.hpp"
#include "ir/restructure.hpp"
#include "ir/walk.hpp"
#include "opt/known_conditions.hpp"
#include "rewrite/folding_builder.hpp"
#include "support/stack.hpp"

namespace sinter::opt {
namespace {

using namespace ir;

/// Each exit from a Scope may cost a level of nesting to get rid of.
constexpr uint32_t kMaxFunneledExits = 16;
/// Each exit past the second also repeats the Scope's phis. One result is free.
constexpr size_t kMaxAddedPhis = 8;

class Simplifier {
 public:
  explicit Simplifier(Module& module) : module_(module), open_(module.region_count()) {
    builder_.settle_globals();
  }

  void reserve(size_t instructions) { builder_.reserve(instructions); }

  void visit(RegionId region) {
    if (stack_is_low()) return on_fresh_stack([&] { visit(region); });
    const size_t values = builder_.open_scope();
    const size_t facts = conditions_.size();
    open_.insert(region);
    deepest_ = std::max(deepest_, ++depth_);
    if (module_[region].kind == RegionKind::Arm) assume_condition_of(region);
    for (Value value = module_[region].first; value;) {
      const Inst& inst = module_[value];
      module_.resolve_operands(value);
      Value next = inst.step_forward();
      if (inst.has(Trait::Pure) || inst.op == Op::Load) {
        improve(value);
      } else if (inst.op == Op::Jump) {
        edges_.add(value);
      } else if (inst.is_construct()) {
        next = visit_construct(value);
      }
      value = next;
    }
    --depth_;
    open_.erase(region);
    conditions_.truncate(facts);
    builder_.close_scope(values);
  }

 private:
  void improve(Value value) {
    conditions_.substitute(value);
    if (const Value better = builder_.improve(value)) module_.replace(value, better);
  }

  void assume_condition_of(RegionId arm) {
    const Inst& owner = module_[module_[arm].owner];
    if (owner.op == Op::If)
      conditions_.assume(owner.condition(), arm == module_.first_region(owner));
  }

  /// Returns the instruction to visit next.
  Value visit_construct(Value value) {
    const Inst& inst = module_[value];
    resolve_initializers(module_, inst);
    if (inst.op == Op::If) decide_if(value);
    if (inst.op == Op::Switch) decide_switch(value);

    const uint32_t deepest_outside = std::exchange(deepest_, depth_);
    if (inst.op == Op::Loop) {
      visit_loop(value);
    } else {
      for (const RegionId region : module_.regions(inst)) {
        if (inst.op == Op::Switch) prune_params(region);
        visit(region);
      }
    }
    if (inst.op == Op::Switch) drop_empty_cases(value);
    if (inst.op == Op::Scope) try_to_funnel(value);
    deepest_ = std::max(deepest_, deepest_outside);
    return leave(value);
  }

  void decide_if(Value value) {
    const Inst& inst = module_[value];
    conditions_.substitute(value);
    const Inst& condition = module_[inst.condition()];
    if (condition.op == Op::LogicalNot) swap_arms(module_, value, condition.operand(0));
    if (const std::optional<uint64_t> known = known_bits(module_, inst.condition())) {
      const RegionId taken = *known != 0 ? module_.first_region(inst) : module_.second_region(inst);
      reduce_to_scope(module_, value, taken);
    }
  }

  void decide_switch(Value value) {
    const std::optional<uint64_t> known = known_bits(module_, module_[value].condition());
    if (!known) return;
    const uint64_t mask = width_mask(facts_of(module_, module_[value].condition()).width);
    RegionId taken = default_case_of(module_, module_[value]);
    for (const RegionId region : module_.regions(module_[value])) {
      const auto matches = [&](uint64_t literal) { return (literal & mask) == *known; };
      if (std::ranges::any_of(module_[region].case_values, matches)) taken = region;
    }
    std::vector<RegionId> chain = {taken};
    while (falls_through(chain.back())) chain.push_back(module_[chain.back()].next);
    if (chain.size() > 1 &&
        depth_ + chain.size() + height_of(module_, module_[value]) > kMaxNesting)
      return;
    reduce_to_scope(module_, value, taken);
    for (const RegionId next : std::span(chain).subspan(1)) chain_region(module_, taken, next);
  }

  bool falls_through(RegionId region) const {
    return any_inst(module_, region, [&](const Inst& inst) {
      return inst.op == Op::Jump && inst.target() == module_[region].next;
    });
  }

  void visit_loop(Value value) {
    const RegionId body = module_.first_region(module_[value]);
    const RegionId continuing = module_[body].next;
    prune_loop_params(module_, body);
    visit(body);
    if (edges_.count(continuing) == 0) return run_once(value, body);
    prune_params(continuing);
    visit(continuing);
    if (edges_.count(body) == 0 && deepest_ < kMaxNesting) {
      ++deepest_;
      run_once(value, body);
      chain_region(module_, body, continuing);
    }
  }

  /// Makes a Scope of a loop that never repeats, and whose regions have been visited.
  void run_once(Value loop, RegionId body) {
    const RegionId continuing = module_[body].next;
    reduce_to_scope(module_, loop, body);
    resolve_uses(module_, body);
    resolve_uses(module_, continuing);
  }

  /// A case that does just what the default does is left to the default.
  void drop_empty_cases(Value value) {
    const RegionId merge = module_[value].merge();
    const auto is_empty = [&](RegionId region) {
      return sole_jump_target(module_, region) == merge && edges_.count(region) == 0;
    };
    const RegionId fallback = default_case_of(module_, module_[value]);
    if (is_empty(fallback)) {
      const Values arguments = module_[module_[fallback].first].operands();
      for (RegionId kept = merge; module_[kept].next;) {
        const Region& candidate = module_[module_[kept].next];
        if (!candidate.is_default && is_empty(module_[kept].next) &&
            std::ranges::equal(module_[candidate.first].operands(), arguments)) {
          module_.remove(candidate.first);
          module_.edit(kept).next = candidate.next;
        } else {
          kept = module_[kept].next;
        }
      }
      edges_.forget_removed(merge);
    }
    if (module_[merge].next == fallback && !module_[fallback].next &&
        module_[fallback].params.empty()) {
      reduce_to_scope(module_, value, fallback);
    }
  }

  void try_to_funnel(Value scope) {
    const uint32_t exits = edges_.count(module_[scope].merge());
    if (exits == 0 || exits > kMaxFunneledExits || deepest_ + 2 * exits > kMaxNesting) return;
    const size_t results = module_[module_[scope].merge()].params.size();
    if (exits > 2 && results > 1 && (exits - 2) * (results - 1) > kMaxAddedPhis) return;
    const Value sole = edges_.sole(module_[scope].merge());
    if (sole && module_[module_[sole].parent].owner == scope) return;
    funnel_exits(module_, edges_, scope);
    deepest_ += exits;
  }

  Value leave(Value value) {
    const Inst& inst = module_[value];
    const RegionId merge = inst.merge();
    const Value after = inst.next;
    const Value exit = edges_.sole(merge);
    const RegionId last_region = module_[exit].parent;
    const bool is_only_way_on = module_[last_region].owner == value;

    if (edges_.count(merge) == 0) {
      end_region_at(value);
      return {};
    }
    if (!is_only_way_on || inst.op == Op::Loop || inst.op == Op::Switch) {
      prune_params(merge);
      return after;
    }
    if (inst.op == Op::If) assume_condition_of(last_region);
    if (inst.op == Op::If && module_[merge].params.empty() &&
        (!module_[exit].previous || has_discarding_arm(inst))) {
      return after;
    }

    // The code that leads to the only exit goes on after the construct instead.
    const LocationId location = module_[exit].location;
    module_.splice(module_[last_region].first, inst.parent, after);
    forward_arguments(module_, exit);
    const Value first_moved = inst.next;
    if (inst.op == Op::Scope) {
      module_.remove(value);
    } else {
      builder_.move_to_end(last_region);
      builder_.set_location(location);
      edges_.clear(merge);
      edges_.add(builder_.jump(merge));
    }
    offer_again(first_moved, after);
    return after;
  }

  /// A discarded invocation may go on as a helper, which the other arm spares its work.
  bool has_discarding_arm(const Inst& op_if) const {
    for (const RegionId arm : module_.regions(op_if)) {
      const Op last = module_[module_[arm].last].op;
      if (last == Op::Kill || last == Op::TerminateInvocation) return true;
    }
    return false;
  }

  /// Makes code that has moved out of its region available to what follows.
  void offer_again(Value first, Value end) {
    for (const Value value : module_.list(first)) {
      if (value == end) return;
      builder_.offer(value);
    }
  }

  /// Nothing reaches the merge of `construct`.
  void end_region_at(Value construct) {
    const Inst& inst = module_[construct];
    if (inst.op == Op::Scope) {
      module_.remove_from(inst.next);
      module_.splice(module_[module_.first_region(inst)].first, inst.parent, {});
      return module_.remove(construct);
    }
    module_.filter_params(inst.merge(), [](Value /*param*/) { return false; });
    if (module_[inst.next].op == Op::Unreachable) return;
    module_.remove_from(inst.next);
    builder_.move_to_end(inst.parent);
    builder_.insert({Op::Unreachable});
  }

  void prune_params(RegionId label) {
    if (!module_[label].params.empty()) ir::prune_params(module_, edges_, label, open_);
  }

  Module& module_;
  rewrite::FoldingBuilder builder_{module_};
  KnownConditions conditions_{module_};
  Edges edges_{module_};
  IdSet<RegionId> open_;
  uint32_t depth_ = 0;
  /// No less than the depth of any region in the construct being visited.
  uint32_t deepest_ = 0;
};

}  // namespace

void simplify(Module& module) {
  Simplifier simplifier(module);
  simplifier.reserve(module.value_count() / 8);
  for_each_body(module, [&](RegionId body) { simplifier.visit(body); });
}

void simplify_in(Module& module, List<RegionId> bodies) {
  Simplifier simplifier(module);
  for (const RegionId body : bodies) simplifier.visit(body);
}

}  // namespace sinter::opt
