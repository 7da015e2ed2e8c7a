// Which lanes of which values matter. The caller names the roots, which matter whole. From those,
// need flows back to operands, to the arguments of parameters, and to the construct around whatever
// is needed, until it settles. A value can gain a lane only so often, so the time is linear.
#pragma once

#include <utility>
#include <vector>

#include "analysis/lanes.hpp"
#include "analysis/memory.hpp"
#include "ir/edges.hpp"
#include "ir/walk.hpp"

namespace sinter::analysis {

/// The usual roots: all that a shader does, and all that decides whether it does so.
inline bool acts_or_branches(const ir::Module& module, const ir::Inst& inst) {
  return inst.is_construct() || inst.has(ir::Trait::Terminator) || has_effects(module, inst);
}

class Liveness {
 public:
  using Masks = IdMap<ir::Value, LaneMask>;

  /// Calls `is_root(value, inst)` once for each instruction, in program order. The lanes that are
  /// `given` will come from elsewhere, so they need nothing.
  template <class IsRoot>
  Liveness(const ir::Module& module, IsRoot is_root, Masks given = Masks())
      : module_(module), edges_(module), lanes_(module.value_count()), given_(std::move(given)) {
    const auto need = [&](ir::Value value, LaneMask lanes) {
      LaneMask& known = lanes_[value];
      if ((lanes & ~known) == 0) return;
      const bool must_wait = (known & kWaiting) == 0 && !module.is_global(value);
      known |= must_wait ? lanes | kWaiting : lanes;
      if (must_wait) work_.push_back(value);
    };
    ir::RegionId rooted;
    walk(module, [&](ir::Value value, const ir::Inst& inst) {
      if (inst.op == ir::Op::Jump) edges_.add(value);
      if (inst.op == ir::Op::Param || !is_root(value, inst)) return;
      // Most of the code may be roots, so they keep off the work list.
      lanes_[value] = kAllLanes;
      if (std::exchange(rooted, inst.parent) != inst.parent) need(module[rooted].owner, kAllLanes);
      if (only_copies(inst.op)) return for_each_source(module, inst, kAllLanes, need);
      if (inst.op != ir::Op::Jump) inst.touch_operands([&](ir::Value v) { need(v, kAllLanes); });
    });
    while (!work_.empty()) {
      const ir::Value value = work_.back();
      work_.pop_back();
      lanes_[value] &= ~kWaiting;
      for_each_need(value, need);
    }
  }

  LaneMask lanes(ir::Value value) const { return lanes_.get(value); }
  bool is_needed(ir::Value value) const { return lanes(value) != 0; }

  /// Calls `visit(other, mask)` for what is needed to compute the lanes of `value` that matter.
  template <class Visit>
  void for_each_need(ir::Value value, Visit visit) const {
    const LaneMask computed = lanes(value) & ~given_.get(value);
    if (computed == 0) return;
    const ir::Inst& inst = module_[value];
    visit(module_[inst.parent].owner, kAllLanes);
    if (inst.op == ir::Op::Param) {
      if (inst.initializer()) visit(inst.initializer(), computed);
      for (const ir::Value jump : edges_.to(inst.parent)) {
        visit(jump, kAllLanes);
        visit(module_[jump].operand(inst.position()), computed);
      }
    } else if (inst.op != ir::Op::Jump) {
      for_each_source(module_, inst, computed, visit);
    }
  }

 private:
  /// Marks the lanes of a value that is on the work list, so that it is followed once for them all.
  static constexpr LaneMask kWaiting = lane_bit(kMaxScalars);

  const ir::Module& module_;
  ir::Edges edges_;
  Masks lanes_;
  Masks given_;
  std::vector<ir::Value> work_;
};

}  // namespace sinter::analysis
