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
    return is_mergeable(inst) ? improve_mergeable(value, inst) : ir::Value();
  }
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
  ir::Value improve_mergeable(ir::Value value, const ir::Inst& inst);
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
