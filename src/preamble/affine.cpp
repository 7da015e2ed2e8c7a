// Gives each varying lane a form, from those of its operands, and builds the forms that save work:
//
//     (x - 0.5) * u + v    =>  x * u + (v - 0.5 * u)
//     (x * u) * (y / v)    =>  (x * y) * (u / v)
//     c ? x * u : x        =>  x * (c ? u : 1)
//     (rgb * s) * t        =>  rgb * (s * t)
//     mix(x, y, step(e, z))  =>  z >= e ? y : x
//
// A user takes over the form of an operand only if the operand's own code then goes.

#include <algorithm>
#include <numbers>
#include <optional>

#include "eval/compute.hpp"
#include "ir/constants.hpp"
#include "ir/walk.hpp"
#include "preamble/draft.hpp"
#include "preamble/forms.hpp"
#include "preamble/regroup.hpp"
#include "rewrite/folding_builder.hpp"

namespace sinter::preamble {
namespace {

using namespace ir;

/// One lane of an operand. Those of the highest rank have forms, and the rest are coefficients.
struct Operand {
  enum Rank : uint8_t { Uniform, Shared, Own };

  OriginId origin;
  Rank rank = Uniform;
  bool is_splat = false;
};

class AffineChains {
 public:
  AffineChains(ir::Module& module, const Twins& twins, Regrouping& edits)
      : module_(module), edits_(edits), origins_(module, twins) {}

  void visit(RegionId region) {
    const size_t scope = builder_.open_scope();
    for (const Value value : module_.insts(region)) {
      const Inst& inst = module_[value];
      if (inst.is_construct()) {
        for (const RegionId inner : module_.regions(inst)) visit(inner);
      } else if (edits_.may_change(value) && facts(module_, inst.type).lanes != 0) {
        visit(value, inst);
      }
    }
    builder_.close_scope(scope);
  }

 private:
  void visit(Value value, const Inst& inst) {
    const bool by_lane = is_lanewise(module_, inst);
    if (!by_lane && inst.op != Op::Dot && inst.op != Op::MatrixTimesVector &&
        inst.op != Op::VectorTimesMatrix) {
      return;
    }
    const uint32_t count = lanes_in(module_, value);
    builder_.move_before(value);
    forms_.start(scalar_type(module_, inst.type), by_lane ? count : 1);
    Lanes lanes;
    for (uint32_t lane = 0; lane < count; ++lane) {
      const OriginId origin = origins_.find(value, lane);
      slack_ = origins_[origin].zero_matters ? Slack::None : Slack::Usual;
      if (by_lane && origins_[origin].is_coordinate()) slack_ = Slack::Any;
      is_added_ = !by_lane || origins_[origin].additions != 0;
      std::optional<Form> form;
      if (!origins_.is_uniform(origin)) form = by_lane ? form_of(inst, lane) : row(inst, lane);
      lanes.push_back(form ? keep(origin, *form) : Value());
    }
    const auto kept = static_cast<uint32_t>(std::ranges::count(lanes, Value()));
    if (kept == count) return;
    const Value original = kept != 0 ? builder_.insert(inst.spec()) : Value();
    for (uint32_t lane = 0; lane < count; ++lane) {
      if (!lanes[lane]) lanes[lane] = take_lane(builder_, original, lane);
    }
    edits_.change(value, count == 1 ? Op::CopyObject : Op::CompositeConstruct, lanes);
  }

  /// Returns the new code for the lane, if that is shorter. A form that is longer is dropped.
  Value keep(OriginId origin, Form form) {
    const Work gain = forms_.gain(form);
    if (gain < 0) return {};
    form.saving -= gain;
    form.original = origin;
    if (gain > 0) {
      form.is_tentative = false;
      form.ends_in_product =
          !form.offset.value && !form.condition && (form.scale.value || form.base_is_product);
    }
    known_[origin] = form;
    return gain > 0 ? forms_.build(form) : Value();
  }

  Operand operand(Value value, uint32_t lane, bool may_share) {
    const OriginId origin = origins_.find(value, lane);
    const bool is_splat = may_share && origins_.is_splat(value);
    if (origins_.is_uniform(origin)) return {origin, Operand::Uniform, is_splat};
    return {origin, is_splat ? Operand::Shared : Operand::Own, is_splat};
  }

  Coefficient coefficient(Operand operand) {
    return {forms_.scalar(operand.origin), origins_.size(operand.origin) == Size::Moderate,
            operand.rank == Operand::Uniform, operand.is_splat};
  }

  bool is_extreme(Operand operand) const { return origins_.size(operand.origin) == Size::Extreme; }

  /// The steps that lead to an operand, if they go once the users at hand take them over.
  Form absorbed(Operand operand, uint32_t users = 1) {
    const Origin origin = origins_[operand.origin];
    Form form = known_.get(operand.origin);
    const bool is_only_scaled = origin.scalings == origin.uses && !form.is_tentative &&
                                !form.condition && form.scale.is_uniform &&
                                (!form.offset.value || (forms_.known(form.offset) && !is_added_));
    if (!form.base || origin.uses == 0 || (origin.uses != users && !is_only_scaled)) {
      return {.base = operand.origin, .original = operand.origin};
    }
    form.saving /= static_cast<Work>(origin.uses);
    return form;
  }

  std::optional<Form> form_of(const Inst& inst, uint32_t lane) {
    InlineVector<Operand, 3> all;
    Operand::Rank top = Operand::Uniform;
    if (inst.operand_count > 3) return std::nullopt;
    for (const Value value : inst.operands()) {
      all.push_back(operand(value, lane, lane_count(module_, inst.type) > 1));
      top = std::max(top, all[all.size() - 1].rank);
    }
    const auto is_extreme_part = [&](Operand x) { return x.rank < top && is_extreme(x); };
    if (top == Operand::Uniform || std::ranges::any_of(all, is_extreme_part)) return std::nullopt;
    switch (inst.op) {
      case Op::FNegate: return forms_.negated(absorbed(all[0]));
      case Op::GlslFAbs: return forms_.absolute(absorbed(all[0]));
      case Op::FAdd:
      case Op::FSub: return add(all[0], all[1], inst.op == Op::FSub);
      case Op::FMul:
      case Op::VectorTimesScalar: return multiply(all[0], all[1]);
      case Op::FDiv: return divide(all[0], all[1]);
      case Op::FMod: return modulo(all[0], all[1]);
      case Op::Select: return select(all[0], all[1], all[2]);
      case Op::GlslFMix: return mix(all[0], all[1], all[2]);
      case Op::GlslStep: return step(all[0], all[1]);
      case Op::GlslSmoothStep: return smooth_step(all[0], all[1], all[2]);
      case Op::GlslSin:
      case Op::GlslCos:
      case Op::GlslExp: return rescale_argument(inst.op, all[0]);
      case Op::GlslLog: {
        const Value log = forms_.apply(Op::GlslLog2, {forms_.scalar(all[0].origin)});
        return forms_.scaled(forms_.from(log, 0), forms_.number(std::numbers::ln2));
      }
      default: return std::nullopt;
    }
  }

  /// A dot product, or one lane of a product with a matrix.
  std::optional<Form> row(const Inst& inst, uint32_t lane) {
    const size_t side = inst.op == Op::MatrixTimesVector ? 1 : 0;
    const uint32_t length = lanes_in(module_, inst.operand(side));
    const uint32_t rows = lane_count(module_, inst.type);
    std::optional<Form> total;
    InlineVector<Coefficient, kMaxLanes> offsets;
    for (uint32_t i = 0; i < length; ++i) {
      const Operand a = operand(inst.operand(side), i, false);
      const Operand b =
          operand(inst.operand(1 - side), side == 1 ? i * rows + lane : lane * length + i, false);
      if (a.rank != b.rank && is_extreme(a.rank < b.rank ? a : b)) return std::nullopt;
      if (a.rank == Operand::Uniform && b.rank == Operand::Uniform) {
        offsets.push_back(forms_.combine(Op::FMul, {coefficient(a), coefficient(b)}));
      } else {
        const Form term = multiply(a, b);
        total = total ? forms_.sum(*total, term) : term;
      }
    }
    for (const Coefficient& offset : offsets) {
      if (!total) break;
      total->ends_in_product &= forms_.known(offset).has_value();
      total = forms_.shifted(*total, offset);
    }
    return total;
  }

  std::optional<Form> add(Operand a, Operand b, bool subtracts) {
    const auto signed_form = [&](Operand x, bool is_negative) {
      return is_negative ? forms_.negated(absorbed(x)) : absorbed(x);
    };
    if (a.rank == b.rank) return forms_.sum(absorbed(a), signed_form(b, subtracts));
    const bool is_first = a.rank > b.rank;
    Coefficient term = coefficient(is_first ? b : a);
    // Adding a large constant may be a way to round.
    if (size_of(forms_.known(term).value_or(0)) != Size::Moderate) return std::nullopt;
    if (is_first && subtracts) term = forms_.combine(Op::FNegate, {term});
    return forms_.shifted(signed_form(is_first ? a : b, subtracts && !is_first), term);
  }

  Form multiply(Operand a, Operand b) {
    if (a.rank < b.rank) std::swap(a, b);
    if (a.rank > b.rank) return forms_.scaled(absorbed(a), coefficient(b), slack_);
    const uint32_t users = a.origin == b.origin ? 2 : 1;
    return forms_.product(absorbed(a, users), absorbed(b, users));
  }

  // A GPU multiplies by the reciprocal.
  Form divide(Operand a, Operand b) {
    if (a.rank == b.rank) return forms_.quotient(absorbed(a), absorbed(b));
    if (a.rank < b.rank) {
      const Form inverse = forms_.reciprocal(absorbed(b));
      const Coefficient factor = coefficient(a);
      return forms_.known(factor) == 1 ? inverse : forms_.scaled(inverse, factor);
    }
    Coefficient inverse = forms_.combine(Op::FDiv, {forms_.number(1), coefficient(b)});
    inverse.work = 0;
    Form form = forms_.scaled(absorbed(a), inverse, slack_);
    if (inverse.is_uniform && !forms_.known(inverse)) form.saving += kInstruction;
    return form;
  }

  // For a power of two, mod(x, m) is fract(x / m) * m. A GPU doubles a result for nothing.
  std::optional<Form> modulo(Operand x, Operand divisor) {
    const double m = forms_.known(coefficient(divisor)).value_or(0);
    if (m != 2 && m != 4) return std::nullopt;
    const Form turns = forms_.scaled(absorbed(x), forms_.number(1 / m));
    Form form = forms_.from(forms_.apply(Op::GlslFract, {forms_.build(turns)}),
                            forms_.gain(turns) + 2 * kInstruction);
    form.scale = forms_.number(m);
    return form;
  }

  Form mask(Value condition, Work saving) {
    const Value one = forms_.number(1).value;
    Form form = forms_.from(forms_.apply(Op::Select, {condition, one, forms_.number(0).value}), 0);
    form.condition = condition;
    form.saving = saving;
    return form;
  }

  // Drivers compute a step as 1 - float(x < edge).
  Form step(Operand edge, Operand x) {
    return mask(builder_.build(Op::FUnordGreaterThanEqual, bool_type(module_),
                               {forms_.scalar(x.origin), forms_.scalar(edge.origin)}),
                2 * kInstruction);
  }

  std::optional<Form> select(Operand condition, Operand yes, Operand no) {
    if (yes.rank == Operand::Uniform && no.rank == Operand::Uniform) {
      if (forms_.known(coefficient(yes)) != 1 || forms_.known(coefficient(no)) != 0) {
        return std::nullopt;
      }
      return mask(forms_.scalar(condition.origin), kInstruction);
    }
    return blend(Op::Select, condition, yes, no);
  }

  std::optional<Form> blend(Op op, Operand selector, Operand a, Operand b) {
    if (a.rank != b.rank || selector.rank >= a.rank) return std::nullopt;
    Form first = absorbed(a);
    Form second = absorbed(b);
    // One may be a step further than the other, which then has two users.
    if (first.base == b.origin) second = forms_.settled(second);
    if (second.base == a.origin) first = forms_.settled(first);
    if (first.base != second.base || first.condition || second.condition) return std::nullopt;
    return forms_.blend(op, coefficient(selector), first, second);
  }

  std::optional<Form> mix(Operand a, Operand b, Operand t) {
    const Form weight = known_.get(t.origin);
    if (weight.condition && !weight.scale.value && !weight.offset.value) {
      const std::array operands = {weight.condition, forms_.scalar(b.origin),
                                   forms_.scalar(a.origin)};
      return forms_.from(forms_.apply(Op::Select, operands), kInstruction);
    }
    const auto weighted = [&](Operand x, const Coefficient& factor, const Coefficient& term) {
      Form form = forms_.shifted(forms_.scaled(absorbed(x), factor), term);
      form.saving += kInstruction;
      return form;
    };
    if (t.rank > std::max(a.rank, b.rank)) {
      const Coefficient from = coefficient(a);
      const Coefficient span = forms_.combine(Op::FSub, {coefficient(b), from});
      if (!span.is_uniform) return std::nullopt;
      if (!forms_.known(span)) return weighted(t, span, from);
      return forms_.shifted(forms_.scaled(absorbed(t), span), from);
    }
    if (a.rank == b.rank) return blend(Op::GlslFMix, t, a, b);
    if (t.rank == std::max(a.rank, b.rank)) return std::nullopt;
    const Coefficient of_b = coefficient(t);
    const Coefficient of_a = forms_.combine(Op::FSub, {forms_.number(1), of_b});
    if (a.rank > b.rank) return weighted(a, of_a, forms_.combine(Op::FMul, {coefficient(b), of_b}));
    return weighted(b, of_b, forms_.combine(Op::FMul, {coefficient(a), of_a}));
  }

  std::optional<Form> smooth_step(Operand low, Operand high, Operand x) {
    if (low.rank != Operand::Uniform || high.rank != Operand::Uniform) return std::nullopt;
    const Coefficient from = coefficient(low);
    const Coefficient width = forms_.combine(Op::FSub, {coefficient(high), from});
    if (forms_.known(width)) return std::nullopt;
    Form t = absorbed(x);
    if (forms_.known(from) != 0) t = forms_.shifted(t, forms_.combine(Op::FNegate, {from}));
    t = forms_.scaled(t, forms_.combine(Op::FDiv, {forms_.number(1), width}));
    const std::array operands = {forms_.number(0).value, forms_.number(1).value, forms_.build(t)};
    return forms_.from(forms_.apply(Op::GlslSmoothStep, operands), forms_.gain(t) + kInstruction);
  }

  // GPUs take angles in turns, and powers of two. A driver cancels a factor of 2 pi against its
  // own.
  std::optional<Form> rescale_argument(Op op, Operand x) {
    constexpr double kTurn = 2 * std::numbers::pi;
    const bool is_angle = op != Op::GlslExp;
    const Form form =
        forms_.scaled(absorbed(x), forms_.number(is_angle ? 1 / kTurn : std::numbers::log2e));
    const bool driver_folds = forms_.known(form.scale) && !form.offset.value && !form.is_tentative;
    if (driver_folds || forms_.gain(form) <= 0) return std::nullopt;
    Value argument = forms_.build(form);
    if (is_angle) argument = forms_.apply(Op::FMul, {argument, forms_.number(kTurn).value});
    return forms_.from(forms_.apply(is_angle ? op : Op::GlslExp2, {argument}), forms_.gain(form));
  }

  ir::Module& module_;
  Regrouping& edits_;
  Origins origins_;
  rewrite::FoldingBuilder builder_{module_};
  Forms forms_{builder_, origins_};
  /// Building one of these costs as much as it saves.
  IdMap<OriginId, Form> known_;
  /// Of the lane at hand.
  Slack slack_ = Slack::Usual;
  /// If it is added to something, that takes the place of an offset in the instruction.
  bool is_added_ = false;
};

}  // namespace

void collapse_affine_chains(ir::Module& module, const Twins& twins, Regrouping& edits) {
  AffineChains chains(module, twins, edits);
  for_each_function(module,
                    [&](Value /*value*/, const Inst& function) { chains.visit(function.body()); });
}

}  // namespace sinter::preamble
