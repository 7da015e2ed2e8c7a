// Both arms run, and a Select picks each result:
//
//     %r = if c { %x = a + b; exit(%x) } else { exit(a) }     =>     %x = a + b;  %r = c ? %x : a
//
// The arms may hold only what is safe to speculate, and no more of it than a branch would cost.
// Inner Ifs go first, so their cost counts against the outer one. Each lane that an arm computes or
// takes from an input counts, so the limit also bounds the registers needed to hold both arms.

#include "opt/form_selects.hpp"

#include <algorithm>
#include <optional>

#include "analysis/lanes.hpp"
#include "analysis/memory.hpp"
#include "analysis/speculation.hpp"
#include "analysis/uniformity.hpp"
#include "ir/builder.hpp"
#include "ir/control.hpp"
#include "ir/types.hpp"
#include "ir/versions.hpp"
#include "ir/walk.hpp"
#include "support/stack.hpp"

namespace sinter::opt {
namespace {

using namespace ir;

/// In the units of `analysis::cost_of`, for both arms together.
constexpr uint32_t kMaxCostForSize = 18;
/// About what it takes to mask the lanes for each arm, skip it if none is left, and unmask them.
constexpr uint32_t kMaxCost = 8;
/// A branch that all invocations take alike masks no lanes, and always skips an arm.
constexpr uint32_t kMaxCostIfUniform = 6;
constexpr uint32_t kMaxCostIfAsked = 128;
constexpr uint32_t kMaxInstructions = 64;

class SelectFormer {
 public:
  SelectFormer(Module& module, bool for_speed) : module_(module), for_speed_(for_speed) {}

  void visit(RegionId region) {
    if (stack_is_low()) return on_fresh_stack([&] { visit(region); });
    for (const Value value : module_.insts(region)) {
      const Inst& inst = module_[value];
      module_.resolve_operands(value);
      if (!inst.is_construct()) continue;
      resolve_initializers(module_, inst);
      for (const RegionId inner : module_.regions(inst)) visit(inner);
      if (inst.op == Op::If && is_cheap(inst) && has_selectable_results(inst)) flatten(value);
    }
  }

 private:
  bool is_cheap(const Inst& op_if) {
    if (has_control(op_if, grammar::SelectionControl::DontFlatten)) return false;
    const bool is_asked = has_control(op_if, grammar::SelectionControl::Flatten);
    uint32_t total = 0;
    uint32_t count = 0;
    for (const RegionId arm : module_.regions(op_if)) {
      for (const Value value : module_.insts(arm)) {
        const Inst& inst = module_[value];
        if (inst.op == Op::Jump && inst.target() == op_if.merge()) break;
        const std::optional<uint32_t> cost = speculation_.cost(inst);
        if (!cost || ++count > kMaxInstructions) return false;
        total += *cost;
        if (for_speed_ && reads_input(inst)) total += analysis::lane_count(module_, inst.type);
      }
    }
    if (is_asked) return total <= kMaxCostIfAsked;
    if (!for_speed_) return total <= kMaxCostForSize;
    return total <= kMaxCostIfUniform || (total <= kMaxCost && !skips_work(op_if));
  }

  bool reads_input(const Inst& inst) const {
    return inst.op == Op::Load &&
           analysis::storage_of(module_, inst.pointer()) == grammar::StorageClass::Input;
  }

  /// Uniform results are left out: a scalar unit or a preamble computes them once for many.
  bool skips_work(const Inst& op_if) {
    if (!uniform_) uniform_.emplace(module_);
    const auto is_uniform = [&](Value value) { return uniform_->holds(value); };
    return is_uniform(op_if.condition()) &&
           !std::ranges::all_of(module_[op_if.merge()].params, is_uniform);
  }

  bool has_selectable_results(const Inst& op_if) const {
    for (const Value result : module_[op_if.merge()].params) {
      const TypeFacts type = facts_of(module_, result);
      const bool is_composite_fine =
          selects_composites(module_) && module_[module_[result].type].op == Op::TypeMatrix;
      if (!type.is_data || module_[result].decorations ||
          (type.kind == ScalarKind::None && !is_composite_fine)) {
        return false;
      }
    }
    return true;
  }

  void flatten(Value value) {
    const Inst& op_if = module_[value];
    const Value if_true = hoist_arm(module_.first_region(op_if), value);
    const Value if_false = hoist_arm(module_.second_region(op_if), value);
    builder_.move_before(value);
    InlineVector<Value, kMaxLanes + 1> splats;
    while (!splats.full()) splats.push_back({});
    for (const Value result : module_[op_if.merge()].params) {
      const Inst& param = module_[result];
      Value condition = op_if.condition();
      const uint32_t lanes = facts(module_, param.type).lanes;
      if (lanes > 1 && !selects_composites(module_)) {
        if (!splats[lanes]) splats[lanes] = splat(condition, lanes);
        condition = splats[lanes];
      }
      module_.replace(result,
                      builder_.insert({Op::Select,
                                       param.type,
                                       {condition, module_[if_true].operand(param.position()),
                                        module_[if_false].operand(param.position())},
                                       {},
                                       param.flags}));
      if (uniform_ && uniform_->holds(result)) uniform_->assume(module_.resolve(result));
    }
    module_.remove(value);
  }

  /// Returns the arm's jump.
  Value hoist_arm(RegionId arm, Value before) {
    for (const Value value : module_.insts(arm)) {
      if (module_[value].op != Op::Jump) module_.hoist(value, before);
    }
    return module_[arm].last;
  }

  Value splat(Value condition, uint32_t lanes) {
    const std::array copies = {condition, condition, condition, condition};
    return builder_.build(Op::CompositeConstruct,
                          vector_type(module_, module_[condition].type, lanes),
                          Values(copies.data(), lanes));
  }

  Module& module_;
  const bool for_speed_;
  /// Found when first needed. Only a guide, so it may miss what has been replaced.
  std::optional<analysis::Uniformity> uniform_;
  Builder builder_{module_};
  analysis::Speculation speculation_{module_};
};

}  // namespace

void form_selects(Module& module, bool for_speed) {
  if (!module.may_have(Op::If)) return;
  SelectFormer former(module, for_speed);
  for_each_body(module, [&](RegionId body) { former.visit(body); });
}

}  // namespace sinter::opt
