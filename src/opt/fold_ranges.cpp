//     %i = x & 7;  %i < 8                  =>   true
//     for i in 0..4 { min(i, 15) }         =>   for i in 0..4 { i }
//
// A mask goes only if it cannot clear a bit, so the one on a shift count stays wherever it matters.

#include "opt/fold_ranges.hpp"

#include "analysis/ranges.hpp"
#include "ir/builder.hpp"
#include "ir/constants.hpp"
#include "ir/control.hpp"
#include "ir/walk.hpp"
#include "support/stack.hpp"

namespace sinter::opt {
namespace {

using namespace ir;
using analysis::Range;

class RangeFolder {
 public:
  explicit RangeFolder(Module& module) : module_(module) {}

  void visit(RegionId region) {
    if (stack_is_low()) return on_fresh_stack([&] { visit(region); });
    const size_t assumptions = ranges_.size();
    const Inst& owner = module_[module_[region].owner];
    if (owner.op == Op::If)
      ranges_.assume(owner.condition(), region == module_.first_region(owner));
    for (const Value value : module_.insts(region)) {
      const Inst& inst = module_[value];
      module_.resolve_operands(value);
      if (inst.is_construct()) {
        visit_construct(inst);
      } else if (!analysis::Ranges::concerns(module_, inst)) {
        continue;
      } else if (const Value folded = fold(value, inst)) {
        module_.replace(value, folded);
      } else {
        ranges_.define(value);
      }
    }
    ranges_.truncate(assumptions);
  }

 private:
  void visit_construct(const Inst& construct) {
    resolve_initializers(module_, construct);
    if (construct.op == Op::Loop) ranges_.enter_loop(construct);
    for (const RegionId region : module_.regions(construct)) visit(region);
    if (const std::optional<ConditionalExit> exit = as_conditional_exit(module_, construct)) {
      ranges_.assume(construct.condition(), !exit->when);
    }
  }

  Value fold(Value value, const Inst& inst) {
    if (!inst.has(Trait::Lanewise) || inst.decorations || !ranges_.covers(inst.operand(0)) ||
        !facts(module_, inst.type).is_data || !facts(module_, inst.type).is_scalar()) {
      return {};
    }
    if (const std::optional<bool> known = ranges_.decide(inst)) {
      return make_scalar(module_, inst.type, *known ? 1 : 0);
    }
    if (!ranges_.covers(value)) return {};
    for (uint32_t kept = 0; kept < (inst.has(Trait::Commutative) ? 2 : 1); ++kept) {
      const Value operand = inst.operand(kept);
      if (module_[operand].type == inst.type && leaves_alone(inst, kept) &&
          !loses_non_uniform(module_, operand, inst.flags)) {
        return operand;
      }
    }
    return {};
  }

  /// Whether the result is always the operand `kept`.
  bool leaves_alone(const Inst& inst, uint32_t kept) const {
    const Range x = ranges_.of(inst.operand(kept));
    const auto other = [&](uint32_t index = 1) { return ranges_.of(inst.operand(index - kept)); };
    switch (inst.op) {
      case Op::BitwiseAnd: {
        const Range mask = other();
        const int64_t low_ones = mask.low & ~(mask.low + 1);
        return mask.low == mask.high && x.is_natural() && x.high <= low_ones;
      }
      case Op::UMod:
      case Op::SMod:
      case Op::SRem: return x.is_natural() && x.high < other().low;
      case Op::GlslSAbs: return x.is_natural();
      case Op::GlslSMin: return x.high <= other().low;
      case Op::GlslSMax: return x.low >= other().high;
      case Op::GlslUMin: return x.is_natural() && x.high <= other().low;
      case Op::GlslUMax: return other().is_natural() && x.low >= other().high;
      case Op::GlslUClamp:
        if (!other().is_natural()) return false;
        [[fallthrough]];
      case Op::GlslSClamp: return x.low >= other().high && x.high <= other(2).low;
      default: return false;
    }
  }

  Module& module_;
  analysis::Ranges ranges_{module_};
};

}  // namespace

void fold_ranges(Module& module) {
  using enum Op;
  if (!module.may_have_any({IEqual,
                            INotEqual,
                            SLessThan,
                            ULessThan,
                            SLessThanEqual,
                            ULessThanEqual,
                            SGreaterThan,
                            UGreaterThan,
                            SGreaterThanEqual,
                            UGreaterThanEqual,
                            BitwiseAnd,
                            UMod,
                            SMod,
                            SRem,
                            GlslSAbs,
                            GlslSMin,
                            GlslSMax,
                            GlslUMin,
                            GlslUMax,
                            GlslUClamp,
                            GlslSClamp})) {
    return;
  }
  RangeFolder folder(module);
  for_each_body(module, [&](RegionId body) { folder.visit(body); });
}

}  // namespace sinter::opt
