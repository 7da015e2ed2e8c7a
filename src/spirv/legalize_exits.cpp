// A SPIR-V branch can reach the merge or the next case of the innermost construct, the nearest
// loop's merge or continue target, and the merge of the nearest switch unless a loop is nearer.
// Any other jump goes to the furthest merge that it can reach, with a flag, and on from there:
//
//     scope { loop { exit scope(x) ... } A }   =>   scope { f, v = loop { exit loop(true, x) ... }
//                                                           if f { exit scope(v) } A }
//
// Nothing runs between a merge and its test, so invocations reconverge as before, and no code is
// copied.
//
// SPIR-V lets a continue leave any number of constructs. But Mesa's drivers make a loop of each one
// that has an early exit, and lose a continue that leaves two of those. So it is relayed too.
//
// Every path through a continue construct must also reach its back edge, so one that ends in any
// other way is led there.

#include "spirv/legalize_exits.hpp"

#include <algorithm>
#include <vector>

#include "ir/builder.hpp"
#include "ir/constants.hpp"
#include "ir/control.hpp"
#include "ir/kernels.hpp"
#include "ir/types.hpp"
#include "ir/walk.hpp"
#include "support/failure.hpp"
#include "support/stack.hpp"

namespace sinter::spirv {
namespace {

using namespace ir;

class Legalizer {
 public:
  explicit Legalizer(Module& module)
      : module_(module), builder_(module), depth_of_(module.region_count()) {}

  bool run() {
    const auto legalize = [&](RegionId body) { visit(body, {}); };
    for_each_body(module_, legalize);
    // Only now is it known which Ifs have an early exit.
    if (has_early_if_) for_each_body(module_, legalize);
    return has_scope_;
  }

 private:
  /// Where a region stands. Depths count constructs from 1, and 0 is none.
  struct Place {
    uint32_t depth = 0;
    uint32_t loop_depth = 0;
    uint32_t switch_depth = 0;
    /// How many constructs within the nearest loop may have an early exit.
    uint32_t early_count = 0;
    bool in_continuing = false;
  };

  void visit(RegionId region, Place place) {
    if (stack_is_low()) return on_fresh_stack([&] { visit(region, place); });
    for (Value value = module_[region].first; value; value = module_[value].step_forward()) {
      const Inst& inst = module_[value];
      if (inst.op == Op::Jump) {
        visit_jump(value, place);
      } else if (inst.op == Op::Unreachable && place.in_continuing && !is_kernel(module_)) {
        return lead_to_back_edge(value, place);
      } else if (inst.is_construct()) {
        const std::optional<ConditionalExit> exit = as_conditional_exit(module_, inst);
        exit ? visit_jump(exit->jump, place) : visit_construct(value, place);
      }
    }
  }

  void visit_construct(Value construct, Place outer) {
    const Inst& inst = module_[construct];
    Place place = outer;
    ++place.depth;
    if (inst.op == Op::Loop) {
      place.loop_depth = place.depth;
      place.switch_depth = place.early_count = 0;
      end_with_back_edge(inst);
    } else if (inst.op != Op::If) {
      place.switch_depth = place.depth;
      has_scope_ = has_scope_ || (inst.op == Op::Scope && !is_kernel(module_));
      ++place.early_count;
    } else if (early_ifs_.contains(inst.merge())) {
      ++place.early_count;
    }
    if (arrivals_.size() <= place.depth) arrivals_.resize(place.depth + 1);
    arrivals_[place.depth].clear();
    for (const RegionId region : module_.labels(inst)) {
      depth_of_[region] = place.depth;
    }
    for (const RegionId region : module_.regions(inst)) {
      place.in_continuing = outer.in_continuing || module_[region].kind == RegionKind::Continuing;
      visit(region, place);
    }
    if (inst.op == Op::If && place.loop_depth != 0) note_early_exit(inst, arrivals_[place.depth]);
    relay(construct, arrivals_[place.depth]);
  }

  void note_early_exit(const Inst& op_if, const std::vector<Value>& jumps) {
    const auto is_early = [&](Value jump) {
      return &module_[module_[module_[jump].parent].owner] != &op_if;
    };
    if (std::ranges::none_of(jumps, is_early)) return;
    early_ifs_.insert(op_if.merge());
    has_early_if_ = true;
  }

  /// Whether there are fillers for all that a continue passes, and that those it leaves yield.
  bool can_relay(Value jump) const {
    const Region& target = module_[module_[jump].target()];
    const auto around = [&](Value inner) { return module_[module_[inner].parent].owner; };
    for (Value at = around(jump); at != target.owner; at = around(at)) {
      if (yields_non_data(module_, module_[at])) return false;
    }
    return std::ranges::all_of(target.params,
                               [&](Value param) { return facts_of(module_, param).is_data; });
  }

  void visit_jump(Value jump, Place place) {
    // A kernel's branch can reach any block.
    if (is_kernel(module_)) return;
    const RegionId target = module_[jump].target();
    const bool is_exit = module_[target].kind == RegionKind::Merge;
    uint32_t depth = depth_of_.get(target);
    const bool reaches_loop =
        depth == place.loop_depth && (is_exit || place.early_count < 2 || !can_relay(jump));
    const bool is_direct =
        depth == place.depth || reaches_loop || (depth == place.switch_depth && is_exit);
    if (is_direct && !is_exit) return;
    if (!is_direct) {
      depth = place.loop_depth > depth     ? place.loop_depth
              : place.switch_depth > depth ? place.switch_depth
                                           : place.depth;
    }
    arrivals_[depth].push_back(jump);
  }

  /// `jumps` all go to the merge of `construct`, or are to go by way of it.
  void relay(Value construct, const std::vector<Value>& jumps) {
    const RegionId merge = module_[construct].merge();
    std::vector<RegionId> onward;
    bool any_stops_here = false;
    for (const Value jump : jumps) {
      const RegionId target = module_[jump].target();
      any_stops_here = any_stops_here || target == merge;
      if (target != merge && std::find(onward.begin(), onward.end(), target) == onward.end()) {
        onward.push_back(target);
      }
    }
    if (onward.empty()) return;

    const Value after = module_[construct].next;
    builder_.move_before(after);
    builder_.set_location(module_[construct].location);
    std::vector<Leg> legs = {{merge, {}, 0, module_[merge].params.size()}};
    for (const RegionId target : onward) {
      legs.push_back(add_leg(merge, target, any_stops_here || target != onward.back()));
    }
    // With no flag on the last leg, whatever followed cannot be reached.
    if (!any_stops_here) module_.remove_from(after);
    for (const Value jump : jumps) redirect(jump, merge, legs);
  }

  /// The parameters of a merge that carry one kind of jump.
  struct Leg {
    RegionId target;
    /// The flag, if any, comes just before the values.
    bool has_flag;
    size_t first_value;
    size_t value_count;
  };

  Leg add_leg(RegionId merge, RegionId target, bool has_flag) {
    const Value flag = has_flag ? module_.add_param(merge, bool_type(module_)) : Value();
    const size_t first = module_[merge].params.size();
    for (const Value param : module_[target].params) module_.add_param_like(merge, param);
    const Values values = module_[merge].params.subspan(first);
    if (has_flag) {
      builder_.break_if(flag, target, values);
    } else {
      builder_.jump(target, values);
    }
    return {target, has_flag, first, values.size()};
  }

  void redirect(Value jump, RegionId merge, const std::vector<Leg>& legs) {
    const Inst& inst = module_[jump];
    std::vector<Value> arguments;
    for (const Leg& leg : legs) {
      const bool is_taken = leg.target == inst.target();
      if (leg.has_flag) arguments.push_back(make_bool(module_, is_taken));
      for (size_t i = 0; i < leg.value_count; ++i) {
        arguments.push_back(is_taken ? inst.operand(i)
                                     : filler_for(module_[merge].params[leg.first_value + i]));
      }
    }
    module_.define(jump, {Op::Jump, {}, arguments});
    module_.edit(jump).link = merge.index();
  }

  Value filler_for(Value param) {
    const Value type = module_[param].type;
    const bool is_variable_pointer =
        is_pointer(module_[type]) && module_.features.has(Feature::VariablePointers) &&
        (module_[type].storage_class() == grammar::StorageClass::StorageBuffer);
    if (is_variable_pointer) return make_null(module_, type);
    if (!facts(module_, type).is_data) {
      unsupported("a pointer, handle or storage-only value that outlives a multi-level exit");
    }
    return make_undef(module_, type);
  }

  void lead_to_back_edge(Value unreachable, Place place) {
    const RegionId region = module_[unreachable].parent;
    const RegionId merge = module_[module_[region].owner].merge();
    std::vector<Value> arguments;
    for (const Value param : module_[merge].params) arguments.push_back(filler_for(param));
    builder_.move_before(unreachable);
    const Value jump = builder_.jump(merge, arguments);
    module_.remove(unreachable);
    visit_jump(jump, place);
  }

  void end_with_back_edge(const Inst& loop) {
    const RegionId body = module_.first_region(loop);
    const Value last = module_[module_[body].next].last;
    const Inst& inst = module_[last];
    if (back_edge_of(module_, body)) return;
    builder_.move_before(last);
    if (inst.op == Op::Jump) {
      builder_.break_if(make_bool(module_, true), inst.target(), inst.operands());
    }
    builder_.jump(body, module_[body].params);
    module_.remove(last);
  }

  Module& module_;
  Builder builder_;
  IdMap<RegionId, uint32_t> depth_of_;
  /// For each open construct, the jumps that arrive at its merge.
  std::vector<std::vector<Value>> arrivals_;
  /// By their merges, and only those in loops.
  IdSet<RegionId> early_ifs_;
  bool has_early_if_ = false;
  bool has_scope_ = false;
};

}  // namespace

bool legalize_exits(Module& module) {
  return module.may_have_any({Op::If, Op::Loop, Op::Scope, Op::Switch}) && Legalizer(module).run();
}

}  // namespace sinter::spirv
