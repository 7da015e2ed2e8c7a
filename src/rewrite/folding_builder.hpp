// A builder that makes an instruction only as a last resort: it first tries to fold it, and then
// looks for an equal one in scope.
#pragma once

#include "analysis/memory.hpp"
#include "ir/builder.hpp"
#include "ir/value_table.hpp"

namespace sinter::rewrite {

class FoldingBuilder final : public ir::Builder {
 public:
  using Builder::build;
  using Builder::Builder;

  ir::Value build(const ir::InstSpec& spec) override;
  /// As `build`, for an instruction that is known not to fold.
  ir::Value find_or_insert(const ir::InstSpec& spec);

  /// Returns something better that equals `value`, an instruction in a region, or null if `value`
  /// should stay. In that case later instructions can be merged with it.
  ir::Value improve(ir::Value value) {
    const ir::Inst& inst = module()[value];
    if (!is_mergeable(inst)) return {};
    if (may_fold_anew(value, inst)) {
      if (const ir::Value folded = fold_in_place(value, inst)) return folded;
    }
    return available_.find_or_insert(module(), value);
  }
  /// Comes before a walk that calls `improve`, and takes note of changes outside functions.
  void settle_globals();
  /// Makes room for so many instructions to be in scope.
  void reserve(size_t count) { available_.reserve(count); }

  /// Lets later instructions be merged with `value`.
  void offer(ir::Value value) {
    if (is_mergeable(module()[value])) available_.insert(module(), value);
  }

  size_t open_scope() override { return available_.size(); }
  void close_scope(size_t token) override { available_.truncate(token); }

 private:
  bool is_mergeable(const ir::InstSpec& spec) {
    return grammar::has(spec.op, ir::Trait::Pure) || constant_memory_.is_constant_load(spec);
  }
  bool is_mergeable(const ir::Inst& inst) {
    return inst.has(ir::Trait::Pure) || (inst.op == ir::Op::Load && is_mergeable(inst.spec()));
  }
  bool may_fold_anew(ir::Value value, const ir::Inst& inst) {
    using enum ir::Settling;
    if (inst.settling == Edited) {
      module().settle(value, JustChanged);
      return true;
    }
    uint32_t nearby = 0;
    inst.touch_operands(
        [&](ir::Value operand) { nearby |= static_cast<uint32_t>(module()[operand].settling); });
    nearby &= ~static_cast<uint32_t>(Settled);
    module().settle(value, static_cast<ir::Settling>(static_cast<uint32_t>(Settled) | nearby >> 1));
    return nearby != 0;
  }
  ir::Value fold_in_place(ir::Value value, const ir::Inst& inst);
  ir::Value fold(const ir::InstSpec& spec);
  ir::Value fold_lane_load(const ir::InstSpec& spec);
  ir::Value fold_access_chain(const ir::InstSpec& spec);

  ir::ValueTable available_;
  /// What a rule makes is folded in turn, which could follow a chain as long as the shader.
  static constexpr uint32_t kMaxRuleDepth = 16;
  uint32_t rule_depth_ = 0;
  analysis::ConstantMemory constant_memory_{module()};
};

}  // namespace sinter::rewrite
