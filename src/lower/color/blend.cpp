#include "lower/color/blend.hpp"

#include <algorithm>
#include <bit>
#include <optional>

#include "ir/constants.hpp"

namespace sinter::lowering {
namespace {

enum class BlendOp : uint32_t { Add, Subtract, ReverseSubtract, Min, Max };

/// A VkBlendFactor, taken apart.
struct Factor {
  enum class Of : uint8_t { Zero, Source, Destination, Constants, SecondSource, Saturation };

  Of of = Of::Zero;
  bool is_alpha = false;
  bool is_one_minus = false;

  bool operator==(const Factor&) const = default;
};

constexpr Factor kZero = {};
constexpr Factor kOne = {.is_one_minus = true};

constexpr std::array<Factor, kBlendFactorCount> kFactors = {{
    kZero,
    kOne,
    {Factor::Of::Source, false, false},
    {Factor::Of::Source, false, true},
    {Factor::Of::Destination, false, false},
    {Factor::Of::Destination, false, true},
    {Factor::Of::Source, true, false},
    {Factor::Of::Source, true, true},
    {Factor::Of::Destination, true, false},
    {Factor::Of::Destination, true, true},
    {Factor::Of::Constants, false, false},
    {Factor::Of::Constants, false, true},
    {Factor::Of::Constants, true, false},
    {Factor::Of::Constants, true, true},
    {Factor::Of::Saturation, false, false},
    {Factor::Of::SecondSource, false, false},
    {Factor::Of::SecondSource, false, true},
    {Factor::Of::SecondSource, true, false},
    {Factor::Of::SecondSource, true, true},
}};

/// What `factor` means in the alpha channel.
Factor in_alpha(Factor factor) {
  if (factor.of == Factor::Of::Saturation) return kOne;
  factor.is_alpha = factor.of != Factor::Of::Zero;
  return factor;
}

struct Equation {
  Equation(uint32_t blend_op, uint32_t source_factor, uint32_t destination_factor) : op{blend_op} {
    if (op == BlendOp::Min || op == BlendOp::Max) return;
    source = kFactors[source_factor];
    destination = kFactors[destination_factor];
  }

  Equation for_alpha() const {
    Equation equation = *this;
    equation.source = in_alpha(source);
    equation.destination = in_alpha(destination);
    return equation;
  }
  bool saturates() const {
    return source.of == Factor::Of::Saturation || destination.of == Factor::Of::Saturation;
  }
  bool keeps() const {
    return source == kZero && destination == kOne &&
           (op == BlendOp::Add || op == BlendOp::ReverseSubtract);
  }
  bool replaces() const {
    return source == kOne && destination == kZero &&
           (op == BlendOp::Add || op == BlendOp::Subtract);
  }
  bool operator==(const Equation&) const = default;

  BlendOp op;
  Factor source = kOne;
  Factor destination = kOne;
};

Equation color_equation(const state::Attachment& a) {
  return {a.color_blend_op, a.src_color_blend_factor, a.dst_color_blend_factor};
}

Equation alpha_equation(const state::Attachment& a) {
  return Equation(a.alpha_blend_op, a.src_alpha_blend_factor, a.dst_alpha_blend_factor).for_alpha();
}

bool is_all(const Term& term, float number) {
  if (term.is_literal()) return term.literal() == number;
  const auto lanes = ir::known_lanes(term.builder().module(), term.value());
  return lanes && std::all_of(lanes->begin(), lanes->begin() + term.lanes(), [&](uint64_t bits) {
           return std::bit_cast<float>(static_cast<uint32_t>(bits)) == number;
         });
}

/// Blends consecutive lanes that share an equation.
class Blender {
 public:
  Blender(const BlendInputs& inputs, bool clamp_factors, uint32_t first, uint32_t count)
      : inputs_(inputs), clamp_factors_(clamp_factors), first_(first), count_(count) {}

  Term blend(const Equation& equation) const {
    // Whatever writes the result clamps it.
    if (equation.replaces()) return inputs_.unclamped.slice(first_, count_);
    const std::optional<Term> s = weigh(Factor::Of::Source, equation.source);
    const std::optional<Term> d = weigh(Factor::Of::Destination, equation.destination);
    if (!s && !d) return inputs_.unclamped.slice(first_, count_).like(0);
    switch (equation.op) {
      case BlendOp::Add: return !s ? *d : !d ? *s : *s + *d;
      case BlendOp::Subtract: return difference(s, d);
      case BlendOp::ReverseSubtract: return difference(d, s);
      case BlendOp::Min: return min(s.value(), d.value());
      case BlendOp::Max: break;
    }
    return max(s.value(), d.value());
  }

 private:
  static Term difference(const std::optional<Term>& a, const std::optional<Term>& b) {
    return !a ? -b.value() : !b ? *a : *a - *b;
  }

  Term color(Factor::Of of) const {
    if (of == Factor::Of::Destination) return inputs_.destination();
    if (of == Factor::Of::Source) return inputs_.source();
    return of == Factor::Of::Constants ? inputs_.constants() : inputs_.second_source();
  }

  Term alpha(Factor::Of of) const {
    return of == Factor::Of::Destination ? inputs_.destination_alpha() : color(of)[3];
  }

  Term value_of(Factor factor) const {
    if (factor.of == Factor::Of::Saturation) {
      return min({alpha(Factor::Of::Source), 1 - alpha(Factor::Of::Destination)});
    }
    const Term value = factor.is_alpha ? alpha(factor.of) : color(factor.of).slice(first_, count_);
    if (!factor.is_one_minus) return value;
    // Only one minus a negative number can leave the range.
    const bool may_exceed_one = inputs_.numeric == Numeric::Snorm;
    return clamp_factors_ && may_exceed_one ? min(1 - value, 1) : 1 - value;
  }

  /// Nothing where the factor is 0, whatever the colour holds.
  std::optional<Term> weigh(Factor::Of of, Factor factor) const {
    const Term weight = factor == kZero ? 0 : factor == kOne ? 1 : value_of(factor);
    if (is_all(weight, 0)) return std::nullopt;
    const Term lanes = color(of).slice(first_, count_);
    return is_all(weight, 1) ? lanes : lanes * weight;
  }

  const BlendInputs& inputs_;
  bool clamp_factors_;
  uint32_t first_;
  uint32_t count_;
};

template <class Test>
uint32_t channels_where(const state::Attachment& attachment, Test test) {
  if (is_advanced(attachment.color_blend_op)) return 0;
  return ((color_equation(attachment).*test)() ? kRgb : 0) |
         ((alpha_equation(attachment).*test)() ? kAlpha : 0);
}

}  // namespace

Term BlendInputs::destination_alpha() const {
  return has_alpha ? destination()[3] : constant(unclamped.builder(), kFloat, {1});
}

uint32_t kept_channels(const state::Attachment& attachment) {
  return channels_where(attachment, &Equation::keeps);
}

uint32_t replaced_channels(const state::Attachment& attachment) {
  return channels_where(attachment, &Equation::replaces);
}

Term blend(const BlendInputs& inputs, const state::Attachment& attachment, uint32_t channels,
           bool clamp_factors) {
  const auto blend_lanes = [&](const Equation& equation, uint32_t first, uint32_t count) {
    return Blender(inputs, clamp_factors, first, count).blend(equation);
  };
  const Equation color = color_equation(attachment);
  const Equation alpha = alpha_equation(attachment);
  const auto color_lanes = static_cast<uint32_t>(std::bit_width(channels & kRgb));
  const bool needs_alpha = (channels & kAlpha) != 0;
  if (needs_alpha && color_lanes != 0 && color.for_alpha() == alpha && !color.saturates()) {
    return blend_lanes(color, 0, 4);
  }
  InlineVector<Term, 3> parts;
  if (color_lanes != 0) parts.push_back(blend_lanes(color, 0, color_lanes));
  if (color_lanes != 3) parts.push_back(inputs.unclamped.slice(color_lanes, 3 - color_lanes));
  parts.push_back(needs_alpha ? blend_lanes(alpha, 3, 1) : inputs.unclamped[3]);
  return join(parts);
}

// The last eight ops are the complements of the first eight, in reverse order.
Term logic_op(uint32_t op, const LazyTerm& source, const LazyTerm& destination, const Term& full) {
  if (op >= kLogicOpCount / 2) {
    return logic_op(kLogicOpCount - 1 - op, source, destination, full) ^ full;
  }
  if (op == 0) return full.like(0);
  if (op == kLogicOpNoOp) return destination();
  const Term s = source();
  switch (op) {
    case 1: return s & destination();
    case 2: return s & ~destination();
    case kLogicOpCopy: return s;
    case 4: return apply(ir::Op::BitwiseAnd, {~s, destination()});
    case 6: return s ^ destination();
    default: return s | destination();
  }
}

}  // namespace sinter::lowering
