// Liveness, as if every twin were loaded. A branch that only computes twins is then dead, and does
// not demand its condition.

#include "preamble/demand.hpp"

#include <utility>

#include "analysis/liveness.hpp"

namespace sinter::preamble {
namespace {

using namespace ir;
using analysis::LaneMask;
using analysis::Liveness;

bool must_stay(const ir::Module& module, const Inst& inst) {
  if (inst.op == Op::Jump) return module[inst.target()].owner != module[inst.parent].owner;
  return inst.is_construct() ? inst.op == Op::Loop : analysis::acts_or_branches(module, inst);
}

/// The lanes that have a twin, and those beyond the last.
LaneMask loadable_lanes(std::span<const Value> twins) {
  LaneMask lanes = twins.empty() ? 0 : analysis::kAllLanes;
  for (uint32_t lane = 0; lane < twins.size(); ++lane) {
    if (!twins[lane]) lanes &= ~analysis::lane_bit(lane);
  }
  return lanes;
}

}  // namespace

std::vector<Demand> find_demands(const ir::Module& stage, const Twins& twins) {
  Liveness::Masks loaded(stage.value_count());
  for (uint32_t i = 1; i < stage.value_count(); ++i)
    loaded[Value(i)] = loadable_lanes(twins.of(Value(i)));
  const auto is_root = [&](Value /*value*/, const Inst& inst) { return must_stay(stage, inst); };
  const Liveness live(stage, is_root, std::move(loaded));

  std::vector<Demand> demands;
  for (uint32_t i = 1; i < stage.value_count(); ++i) {
    const Op op = stage[Value(i)].op;
    live.for_each_need(Value(i), [&](Value operand, LaneMask lanes) {
      for (const Value twin : twins.of(operand)) {
        if (twin && (lanes & 1) != 0) demands.push_back({twin, op == Op::FAdd || op == Op::FSub});
        lanes >>= 1;
      }
    });
  }
  return demands;
}

}  // namespace sinter::preamble
