// Liveness, lane by lane and from last to first, as if every twin were loaded. A branch that only
// computes twins is then dead, and does not demand its condition.

#include "preamble/demand.hpp"

#include <algorithm>

#include "analysis/memory.hpp"
#include "ir/walk.hpp"
#include "support/stack.hpp"

namespace sinter::preamble {
namespace {

using namespace ir;

constexpr LaneMask kAllLanes = UINT16_MAX;

class Demands {
 public:
  Demands(const ir::Module& module, const Twins& twins) : module_(module), twins_(twins) {}

  std::vector<Demand> run() {
    for_each_body(module_, [&](RegionId body) { visit(body); });
    std::ranges::reverse(demands_);
    return std::move(demands_);
  }

 private:
  void need(Value value, LaneMask lanes, bool is_added = false) {
    const std::span<const Value> twins = twins_.of(value);
    for (size_t lane = twins.size(); lane-- != 0;) {
      if (!twins[lane] || (lanes >> lane & 1) == 0) continue;
      demands_.push_back({twins[lane], is_added});
      lanes &= static_cast<LaneMask>(~(1U << lane));
    }
    if (!twins.empty()) lanes &= static_cast<LaneMask>((1U << twins.size()) - 1);
    live_[value] |= lanes;
  }

  /// Returns whether anything in it stays.
  bool visit(RegionId region) {
    if (stack_is_low()) return on_fresh_stack([&] { return visit(region); });
    bool stays = false;
    for (Value value = module_[region].last; value; value = module_[value].previous) {
      const Inst& inst = module_[value];
      if (inst.is_construct()) {
        stays |= visit_construct(inst);
      } else if (inst.op == Op::Jump) {
        stays |= visit_jump(inst);
      } else if (inst.has(Trait::Terminator) || analysis::has_effects(module_, inst)) {
        for (const Value operand : inst.operands()) need(operand, kAllLanes);
        stays = true;
      } else if (live_.get(value) != 0) {
        visit_operands(inst, live_.get(value));
        stays = true;
      }
    }
    return stays;
  }

  bool visit_construct(const Inst& inst) {
    std::vector<RegionId> regions;
    for (const RegionId region : module_.regions(inst)) regions.push_back(region);
    bool stays = inst.op == Op::Loop;
    for (auto region = regions.rbegin(); region != regions.rend(); ++region) {
      stays |= visit(*region);
      for (const Value param : module_[*region].params) {
        if (module_[param].initializer()) need(module_[param].initializer(), live_in(param));
      }
    }
    if (stays && inst.operand_count != 0) need(inst.condition(), kAllLanes);
    return stays;
  }

  bool visit_jump(const Inst& jump) {
    const Region& target = module_[jump.target()];
    bool stays = target.owner != module_[jump.parent].owner;
    for (const Value param : target.params) {
      need(jump.operand(module_[param].position()), live_in(param));
      stays |= live_in(param) != 0;
    }
    return stays;
  }

  /// The uses of a loop's parameters are met after the jump that repeats it.
  LaneMask live_in(Value param) const {
    return module_[module_[param].parent].kind == RegionKind::Body ? kAllLanes : live_.get(param);
  }

  void visit_operands(const Inst& inst, LaneMask lanes) {
    const auto sources = moved_lanes(module_, inst);
    for (uint32_t lane = sources.size(); lane-- != 0;) {
      if (sources[lane].value && (lanes >> lane & 1) != 0) {
        need(sources[lane].value, static_cast<LaneMask>(1U << sources[lane].lane));
      }
    }
    if (!sources.empty()) return;
    const bool by_lane = is_lanewise(module_, inst);
    for (const Value operand : inst.operands()) {
      need(operand, by_lane && lanes_in(module_, operand) > 1 ? lanes : kAllLanes,
           inst.op == Op::FAdd || inst.op == Op::FSub);
    }
  }

  const ir::Module& module_;
  const Twins& twins_;
  /// The lanes that are needed and have no twin.
  IdMap<Value, LaneMask> live_;
  std::vector<Demand> demands_;
};

}  // namespace

std::vector<Demand> find_demands(const ir::Module& stage, const Twins& twins) {
  return Demands(stage, twins).run();
}

}  // namespace sinter::preamble
