// Each equation works on all four lanes, and the result takes three from one and the last from the
// other. Drivers drop the lanes that are not taken, and equal equations come to the same values.

#include "lower/color/blend.hpp"

#include <algorithm>
#include <bit>

#include "ir/constants.hpp"

namespace sinter::lowering {
namespace {

template <Factor::Of kOf>
constexpr bool is_of(Factor factor) {
  return factor.of == kOf;
}
constexpr bool has_operand(Factor factor) { return factor.of != Factor::Of::Zero; }
constexpr bool is_one_minus(Factor factor) { return factor.is_one_minus; }
constexpr bool is_vector(Factor factor) {
  return has_operand(factor) && !factor.is_alpha && factor.of != Factor::Of::Saturation;
}

/// In the lanes of `mask`, or in the only one.
bool is_zero_in(uint32_t mask, const Term& term) {
  const auto lanes = ir::known_lanes(term.builder().module(), term.value());
  for (uint32_t i = 0; lanes && i < term.lanes(); ++i) {
    const bool counts = term.lanes() == 1 || (mask >> i & 1) != 0;
    if (counts && std::bit_cast<float>(static_cast<uint32_t>((*lanes)[i])) != 0) return false;
  }
  return lanes.has_value();
}

class Blender {
 public:
  /// Only the lanes in `needed` are used.
  Blender(const BlendInputs& inputs, const Equation& equation, uint32_t needed, bool clamp_factors)
      : inputs_(inputs), equation_(equation), needed_(needed), clamp_factors_(clamp_factors) {}

  Term blend() const {
    const auto least = [&] { return min({inputs_.source(), inputs_.destination()}); };
    const auto most = [&] { return max({inputs_.source(), inputs_.destination()}); };
    return choose(equation_.op.is(kBlendMin), least, [&] {
      return choose(equation_.op.is(kBlendMax), most, [&] { return weighted_sum(); });
    });
  }

 private:
  using enum Factor::Of;

  /// A colour times its factor. The factor ZERO drops it, though it be infinite or a NaN.
  struct Share {
    Condition is_dropped;
    Term term;
  };

  Term zero() const { return inputs_.unclamped.like(0); }

  Term weighted_sum() const {
    const Share s = weigh(inputs_.source, equation_.source_factor, kBlendReverseSubtract);
    const Share d = weigh(inputs_.destination, equation_.destination_factor, kBlendSubtract);
    const auto nothing = [&] { return zero(); };
    const auto both = [&] { return s.term + d.term; };
    const auto without_d = [&] { return choose(s.is_dropped, nothing, s.term); };
    const auto with_d = [&] { return choose(s.is_dropped, d.term, both); };
    return choose(d.is_dropped, without_d, with_d);
  }

  Share weigh(const LazyTerm& color, const Setting& factor, uint32_t negating_op) const {
    const Condition is_dropped = ~equation_.is<is_not_zero>(factor);
    if (is_dropped.always()) return {true};
    const auto signed_color = [&] {
      return choose(
          equation_.op.is(negating_op), [&] { return -color(); }, color);
    };
    if (factor.is_fixed() && equation_.is<is_one>(factor).always()) return {false, signed_color()};
    const auto times = [&](const Term& operand) {
      const Term weight = complemented(factor, operand);
      return is_zero(weight) ? zero() : signed_color() * weight;
    };
    const Term term = choose(
        equation_.is<is_vector>(factor), [&] { return times(operand_of(factor)); },
        [&] { return times(scalar_of(factor)); });
    return {is_zero(term) ? true : is_dropped, term};
  }

  /// Folding needs all lanes to be 0, so fewer will do only where the destination cannot be read.
  bool is_zero(const Term& term) const {
    return is_zero_in(inputs_.has_destination ? kRgba : needed_, term);
  }

  Term complemented(const Setting& factor, const Term& value) const {
    // Only one minus a negative number can leave the range.
    const bool is_clamped = clamp_factors_ && inputs_.numeric == Numeric::Snorm;
    const auto complement = [&] { return is_clamped ? min(1 - value, 1) : 1 - value; };
    return choose(equation_.is<is_one_minus>(factor), complement, value);
  }

  Term operand_of(const Setting& factor) const {
    return choose(equation_.is<is_of<Destination>>(factor), inputs_.destination, [&] {
      return choose(equation_.is<is_of<Constants>>(factor), inputs_.constants, [&] {
        return choose(equation_.is<is_of<SecondSource>>(factor), inputs_.second_source,
                      inputs_.source);
      });
    });
  }

  Term scalar_of(const Setting& factor) const {
    const auto destination_alpha = [&] { return inputs_.destination_alpha(); };
    const auto alpha = [&] {
      const Condition is_missing =
          inputs_.has_alpha ? false : equation_.is<is_of<Destination>>(factor);
      return choose(is_missing, destination_alpha, [&] { return operand_of(factor)[3]; });
    };
    const auto saturation = [&] { return min({inputs_.source()[3], 1 - destination_alpha()}); };
    return choose(
        equation_.is<has_operand>(factor),
        [&] { return choose(equation_.is<is_of<Saturation>>(factor), saturation, alpha); },
        [&] { return constant(inputs_.unclamped.builder(), kFloat, {0}); });
  }

  const BlendInputs& inputs_;
  const Equation& equation_;
  uint32_t needed_;
  bool clamp_factors_;
};

/// Whether they are known to give the same four lanes.
bool are_alike(const Equation& color, const Equation& alpha) {
  const auto are_same = [](const Setting& a, const Setting& b) {
    return a.is_fixed() && b.is_fixed() && a.bits() == b.bits();
  };
  const auto are_same_factor = [&](const Setting& a, const Setting& b) {
    return are_same(a, b) && kFactors[a.bits()] == in_alpha(kFactors[a.bits()]);
  };
  return are_same(color.op, alpha.op) &&
         are_same_factor(color.source_factor, alpha.source_factor) &&
         are_same_factor(color.destination_factor, alpha.destination_factor);
}

}  // namespace

Term BlendInputs::destination_alpha() const {
  return has_alpha ? destination()[3] : constant(unclamped.builder(), kFloat, {1});
}

Term blend(const BlendInputs& inputs, const Effect& effect, bool clamp_factors) {
  // Whatever writes the result clamps a source that is not blended.
  const auto blend_lanes = [&](const Condition& blends, const Equation& equation, uint32_t lanes) {
    const Blender blender(inputs, equation, effect.written.bits() & lanes, clamp_factors);
    return choose(
        blends, [&] { return blender.blend(); }, inputs.unclamped);
  };
  if (effect.blends_color.always() && effect.blends_alpha.always() &&
      are_alike(effect.color, effect.alpha)) {
    return blend_lanes(true, effect.color, kRgba);
  }
  const Term color = blend_lanes(effect.blends_color, effect.color, kRgb);
  if (!inputs.has_alpha) return color;
  const Term alpha = blend_lanes(effect.blends_alpha, effect.alpha, kAlpha);
  return pick_lanes(color, alpha, {0, 1, 2, 7});
}

// An op that needs only one operand, or none, is an OR with 0 for the rest.
Term logic_op(const Setting& op, const LazyTerm& source, const LazyTerm& destination,
              const Term& full) {
  const auto is_or_complements = [&](List<uint32_t> ops) {
    uint32_t set = 0;
    for (const uint32_t each : ops) set |= 1U << each | 1U << (kLogicOpCount - 1 - each);
    return op.is_among(set);
  };
  const auto inverted_for = [&](uint32_t which, const Term& codes) {
    return choose(
        is_or_complements({which}), [&] { return ~codes; }, codes);
  };
  const Term zero = full.like(0);
  const Term s = choose(is_or_complements({kLogicClear, kLogicNoOp}), zero, source);
  const Term d = choose(is_or_complements({kLogicClear, kLogicCopy}), zero, destination);
  const auto both = [&] {
    return apply(ir::Op::BitwiseAnd,
                 {inverted_for(kLogicAndInverted, s), inverted_for(kLogicAndReverse, d)});
  };
  const Term plain =
      choose(is_or_complements({kLogicAnd, kLogicAndReverse, kLogicAndInverted}), both, [&] {
        return choose(
            is_or_complements({kLogicXor}), [&] { return s ^ d; }, [&] { return s | d; });
      });
  return choose(
      op.has_any(kLogicOpCount / 2), [&] { return plain ^ full; }, plain);
}

}  // namespace sinter::lowering
