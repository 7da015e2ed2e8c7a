// An instruction moves in front of a construct in three cases:
//
// - it stands directly in a loop, and its operands come from outside;
// - an equal one comes later in the region around the construct or, for size, stands in the other
//   arm of an If, so that it would have run anyway;
// - an equal one stands anywhere else, and it costs nothing. For speed, loads of data cost.
//
// One that is not safe to speculate moves only if nothing could have kept it from running.
// Convergent instructions never move.
//
// What has moved holds registers while the construct runs, and more registers mean fewer waves. So
// for speed, a construct is passed by only so many lanes. Arithmetic stays in a loop that the
// driver is asked to unroll, whose copies will share what they have in common.

#include "opt/hoist_code.hpp"

#include <algorithm>
#include <optional>

#include "analysis/lanes.hpp"
#include "analysis/speculation.hpp"
#include "analysis/trip_count.hpp"
#include "analysis/uniformity.hpp"
#include "ir/control.hpp"
#include "ir/types.hpp"
#include "ir/value_table.hpp"
#include "ir/walk.hpp"
#include "support/stack.hpp"

namespace sinter::opt {
namespace {

using namespace ir;

/// Enough for a matrix.
constexpr uint32_t kMaxHeldLanes = 16;

/// The lanes that hoisting keeps alive across each construct. A hoisted value is taken to die once
/// a user of it has been hoisted too, so a chain of any length holds only its result.
class HeldLanes {
 public:
  explicit HeldLanes(const Module& module) : module_(module) {}

  /// Counts `value` against `construct`, if there is room. One that is free to compute holds only
  /// what its operands did, since drivers move it back to its uses.
  bool try_to_add(Value value, bool is_free, Value construct) {
    const Inst& inst = module_[value];
    uint32_t released = 0;
    for (const Value& operand : inst.operands()) {
      const bool is_repeated = std::find(inst.operands().data(), &operand, operand) != &operand;
      if (values_.get(operand).across == construct && !is_repeated)
        released += values_[operand].lanes;
    }
    if (is_free && released == 0) return true;
    // A comparison in a loop is about as cheap to repeat as its result is to keep and test.
    const bool is_test = facts(module_, inst.type).kind == ScalarKind::Bool;
    if (is_test && released == 0 && module_[construct].op == Op::Loop) return false;
    const uint32_t lanes = is_free ? released : lanes_of(inst);
    uint32_t& total = totals_[module_[construct].merge()];
    if (total - released + lanes > kMaxHeldLanes) return false;
    total += lanes - released;
    for (const Value operand : inst.operands()) {
      if (values_.get(operand).across == construct) values_[operand] = {};
    }
    values_[value] = {construct, lanes};
    return true;
  }

 private:
  struct Held {
    Value across;
    uint32_t lanes = 0;
  };

  /// A struct or an array takes all the room.
  uint32_t lanes_of(const Inst& inst) const {
    const uint32_t lanes = analysis::lane_count(module_, inst.type);
    return lanes != 0 ? lanes : kMaxHeldLanes;
  }

  const Module& module_;
  IdMap<Value, Held> values_;
  /// By the construct's merge.
  IdMap<RegionId, uint32_t> totals_;
};

class Hoister {
 public:
  Hoister(Module& module, bool for_speed)
      : module_(module), for_speed_(for_speed), regions_(module.region_count()) {}

  void run(RegionId body) {
    seen_.truncate(0);
    visit(body, 1);
  }

 private:
  static constexpr uint32_t kStays = UINT32_MAX;

  struct RegionState {
    uint32_t depth = 0;
    bool is_open = false;
    /// Of a merge: when its construct was entered.
    uint32_t entered_at = 0;
    /// A hazard is what might not let control past. The region's own terminator counts as none.
    /// Zero if there has been none.
    uint32_t last_hazard = 0;
  };

  /// Returns the least depth that control may leave `region` for.
  uint32_t visit(RegionId region, uint32_t depth) {
    if (stack_is_low()) return on_fresh_stack([&] { return visit(region, depth); });
    regions_[region].is_open = true;
    uint32_t leaves_for = kStays;
    for (const Value value : module_.insts(region)) {
      const Inst& inst = module_[value];
      module_.resolve_operands(value);
      uint32_t reach = kStays;
      if (inst.is_construct()) {
        reach = visit_construct(value, depth + 1);
      } else if (inst.op == Op::Jump) {
        reach = regions_[inst.target()].depth;
      } else if (speculation_.is_movable(inst)) {
        visit_movable(value, inst);
      } else if (inst.has(Trait::Terminator) || (inst.has(Trait::Writes) && inst.op != Op::Store)) {
        reach = 0;
      }
      leaves_for = std::min(leaves_for, reach);
      const bool is_hazard = reach <= depth && inst.next && value != passed_test_;
      if (is_hazard) regions_[region].last_hazard = ++clock_;
    }
    regions_[region].is_open = false;
    return leaves_for;
  }

  uint32_t visit_construct(Value value, uint32_t depth) {
    const Inst& inst = module_[value];
    resolve_initializers(module_, inst);
    for (const RegionId label : module_.labels(inst)) {
      regions_[label].depth = depth;
    }
    regions_[inst.merge()].entered_at = ++clock_;
    const Value outer_test = passed_test_;
    if (inst.op == Op::Loop) passed_test_ = analysis::test_passed_on_entry(module_, inst);
    uint32_t leaves_for = kStays;
    for (const RegionId region : module_.regions(inst)) {
      // The continuing region runs at least once if the body always gets there.
      if (module_[region].kind == RegionKind::Continuing &&
          !is_straight(module_.first_region(inst))) {
        regions_[region].last_hazard = ++clock_;
      }
      leaves_for = std::min(leaves_for, visit(region, depth));
    }
    passed_test_ = outer_test;
    return leaves_for;
  }

  /// Whether nothing but its last instruction, a continue, keeps control from passing through.
  bool is_straight(RegionId body) const {
    const Inst& last = module_[module_[body].last];
    return last.op == Op::Jump && last.target() == module_[body].next && is_sure_to_run(body);
  }

  void visit_movable(Value value, const Inst& inst) {
    if (const Value twin = seen_.find_or_insert(module_, value)) {
      if (bring_into_scope(twin, inst)) return module_.replace(value, twin);
      seen_.insert(module_, value);
    }
    while (is_invariant(inst)) {
      const Value loop = module_[inst.parent].owner;
      const std::optional<uint32_t> cost = speculation_.cost(inst);
      if (!cost && !is_sure_to_run(inst.parent)) return;
      if (for_speed_ && cost != 0 && has_control(module_[loop], grammar::LoopControl::Unroll))
        return;
      if (!try_to_hoist(value, cost, loop)) return;
    }
  }

  bool try_to_hoist(Value value, std::optional<uint32_t> cost, Value construct) {
    const Inst& inst = module_[value];
    const bool is_free = cost == 0 || inst.is_access_chain();
    if (for_speed_ && !held_.try_to_add(value, is_free, construct)) return false;
    module_.hoist(value, construct);
    return true;
  }

  bool is_sure_to_run(RegionId region) const { return regions_.get(region).last_hazard == 0; }

  bool is_invariant(const Inst& inst) const {
    const Region& region = module_[inst.parent];
    if (region.kind != RegionKind::Body && region.kind != RegionKind::Continuing) return false;
    return std::ranges::none_of(inst.operands(), [&](Value operand) {
      return module_[scope_of(module_, operand)].owner == region.owner;
    });
  }

  /// Moves `twin`, if need be and if it is worth it, to where `inst` can use it.
  bool bring_into_scope(Value twin, const Inst& inst) {
    const RegionId home = module_[twin].parent;
    if (regions_.get(home).is_open) return true;
    RegionId side = home;
    while (!regions_.get(module_.enclosing(side)).is_open) side = module_.enclosing(side);
    const Value holder = module_[side].owner;
    const Inst& construct = module_[holder];
    const std::optional<uint32_t> cost = speculation_.cost(inst);

    // A load that might not have run is cheap, but not free.
    const bool loads_data = inst.op == Op::Load && facts(module_, inst.type).is_data;
    bool moves = cost == 0 && !(for_speed_ && loads_data);
    if (construct.op == Op::Loop && regions_.get(module_.second_region(construct)).is_open) {
      // Its operands may be the loop's parameters.
      moves = false;
    } else if (inst.parent == construct.parent) {
      // Looking past a loop's test would be right for its first iteration only.
      const bool is_tested = module_[passed_test_].parent == inst.parent;
      moves = cost || (!is_tested && regions_.get(inst.parent).last_hazard <
                                         regions_.get(construct.merge()).entered_at);
    } else if (construct.op == Op::If && side == home && module_[inst.parent].owner == holder) {
      moves = cost || (is_sure_to_run(inst.parent) && is_sure_to_run(home) &&
                       !analysis::may_need_agreement(module_, inst));
      // Most waves take one arm, and then sharing saves no work, but makes values live longer.
      if (for_speed_ && cost != 0) return false;
    }
    return moves && try_to_hoist(twin, cost, holder);
  }

  Module& module_;
  const bool for_speed_;
  HeldLanes held_{module_};
  analysis::Speculation speculation_{module_};
  /// Every movable instruction so far, in scope or not.
  ValueTable seen_;
  IdMap<RegionId, RegionState> regions_;
  uint32_t clock_ = 0;
  /// The test of the innermost loop, if it is known to let the first iteration run.
  Value passed_test_;
};

}  // namespace

void hoist_code(Module& module, bool for_speed) {
  if (!module.may_have(Op::Jump)) return;
  Hoister hoister(module, for_speed);
  for_each_body(module, [&](RegionId body) { hoister.run(body); });
}

}  // namespace sinter::opt
