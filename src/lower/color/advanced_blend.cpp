// The equations of VK_EXT_blend_operation_advanced. Most split the pixel into the parts that both
// colours cover, the source alone, and the destination alone, and choose a colour for each part.

#include "lower/color/blend.hpp"

namespace sinter::lowering {
namespace {

/// VkBlendOp, counting from kFirstAdvancedOp.
enum class Advanced : uint32_t {
  // clang-format off
  Zero, Src, Dst, SrcOver, DstOver, SrcIn, DstIn, SrcOut, DstOut, SrcAtop, DstAtop, Xor,
  Multiply, Screen, Overlay, Darken, Lighten, ColorDodge, ColorBurn, HardLight, SoftLight,
  Difference, Exclusion, Invert, InvertRgb, LinearDodge, LinearBurn, VividLight, LinearLight,
  PinLight, HardMix, HslHue, HslSaturation, HslColor, HslLuminosity,
  Plus, PlusClamped, PlusClampedAlpha, PlusDarker, Minus, MinusClamped, Contrast, InvertOvg,
  Red, Green, Blue,
  // clang-format on
};
using enum Advanced;

enum class Overlap : uint32_t { Uncorrelated, Disjoint, Conjoint };

struct Color {
  Term rgb;
  Term alpha;
};

/// Which parts of the pixel count: the specification's X, Y and Z.
struct Parts {
  bool both;
  bool source;
  bool destination;
};

Parts parts_of(Advanced op) {
  switch (op) {
    case Zero: return {false, false, false};
    case SrcOut: return {false, true, false};
    case DstOut: return {false, false, true};
    case Xor: return {false, true, true};
    case SrcIn:
    case DstIn: return {true, false, false};
    case Src:
    case DstAtop: return {true, true, false};
    case Dst:
    case SrcAtop:
    case Invert:
    case InvertRgb: return {true, false, true};
    default: return {true, true, true};
  }
}

Term lowest_of(const Term& c) { return min({c[0], c[1], c[2]}); }
Term highest_of(const Term& c) { return max({c[0], c[1], c[2]}); }

Term saturation_of(const Term& c) {
  const Term high = highest_of(c);
  return high - lowest_of(c);
}

Term luminosity_of(const Term& c) {
  return dot(c, constant(c.builder(), kFloat, {0.30, 0.59, 0.11}));
}

Term with_luminosity(const Term& base, const Term& other) {
  const Term lum = luminosity_of(other);
  Term c = base + (lum - luminosity_of(base));
  const Term low = lowest_of(c);
  const Term high = highest_of(c);
  // Rounding can put a grey just out of range, where the divisor is 0.
  const Term is_under = low < 0;
  c = select({is_under & (low < lum), lum + product({c - lum, lum / (lum - low)}), c});
  const Term is_over = high > 1;
  const Term room = 1 - lum;
  return select({is_over & (high > lum), lum + product({c - lum, room / (high - lum)}), c});
}

Term with_saturation(const Term& base, const Term& other) {
  const Term own = saturation_of(base);
  return select({own > 0, product({base - lowest_of(base), saturation_of(other) / own}), 0});
}

Term hard_light(const Term& s, const Term& d) {
  return select({s <= 0.5, 2 * s * d, 1 - product({2 * (1 - s), 1 - d})});
}

Term soft_light(const Term& s, const Term& d) {
  const Term root = apply(ir::Op::GlslSqrt, {max(d, 0)});
  const Term light = select({d <= 0.25, d * ((16 * d - 12) * d + 3), root - d});
  return d + product({2 * s - 1, select({s <= 0.5, d * (1 - d), light})});
}

Term united(const Term& s, const Term& d) {
  const Term both = s + d;
  return both - s * d;
}

Term excluded(const Term& s, const Term& d) {
  const Term both = s + d;
  return both - 2 * s * d;
}

Term dodge(const Term& s, const Term& d) { return select({s < 1, min(d / (1 - s), 1), 1}); }
Term burn(const Term& s, const Term& d) { return select({s > 0, 1 - min((1 - d) / s, 1), 0}); }

/// The colour where both cover the pixel: the specification's f.
Term mixture(Advanced op, const Term& s, const Term& d) {
  switch (op) {
    case Dst:
    case DstOver:
    case DstIn:
    case DstAtop: return d;
    case Multiply: return s * d;
    case Screen: return united(s, d);
    case Overlay: return hard_light(d, s);
    case Darken: return min(s, d);
    case Lighten: return max(s, d);
    case ColorDodge: return select({d <= 0, 0, dodge(s, d)});
    case ColorBurn: return select({d >= 1, 1, burn(s, d)});
    case HardLight: return hard_light(s, d);
    case SoftLight: return soft_light(s, d);
    case Difference: return apply(ir::Op::GlslFAbs, {d - s});
    case Exclusion: return excluded(s, d);
    case Invert: return 1 - d;
    case InvertRgb: return s * (1 - d);
    case LinearDodge: return min(s + d, 1);
    case LinearBurn: return max(s + d - 1, 0);
    case VividLight: return select({s < 0.5, burn(2 * s, d), dodge(2 * s - 1, d)});
    case LinearLight: return clamp(2 * s + d - 1, 0, 1);
    case PinLight: return select({2 * s - 1 > d, max(2 * s - 1, 0), min(2 * s, d)});
    case HardMix: return select(s + d < 1, 0, 1);
    case HslHue: return with_luminosity(with_saturation(s, d), d);
    case HslSaturation: return with_luminosity(with_saturation(d, s), d);
    case HslColor: return with_luminosity(s, d);
    case HslLuminosity: return with_luminosity(d, s);
    default: return s;
  }
}

/// The area of each of the Parts.
std::array<Term, 3> areas(Overlap overlap, const Term& s, const Term& d) {
  if (overlap == Overlap::Conjoint) return {min(s, d), max(s - d, 0), max(d - s, 0)};
  if (overlap == Overlap::Disjoint) return {max(s + d - 1, 0), min(s, 1 - d), min(d, 1 - s)};
  return {s * d, s * (1 - d), d * (1 - s)};
}

/// From straight colours to a premultiplied one.
Color blend_by_parts(Advanced op, Overlap overlap, const Color& s, const Color& d) {
  const Parts parts = parts_of(op);
  const auto [both, source, destination] = areas(overlap, s.alpha, d.alpha);
  std::optional<Color> sum;
  const auto add = [&](const Term& rgb, const Term& area) {
    sum = sum ? Color{sum->rgb + rgb * area, sum->alpha + area} : Color{rgb * area, area};
  };
  if (parts.both) add(mixture(op, s.rgb, d.rgb), both);
  if (parts.source) add(s.rgb, source);
  if (parts.destination) add(d.rgb, destination);
  return sum.value();
}

/// Of premultiplied colours.
Color blend_directly(Advanced op, const Color& s, const Color& d) {
  const Term covered = min(s.alpha + d.alpha, 1);
  switch (op) {
    case Plus: return {s.rgb + d.rgb, s.alpha + d.alpha};
    case PlusClamped: return {min(s.rgb + d.rgb, 1), covered};
    case PlusClampedAlpha: return {min(s.rgb + d.rgb, covered), covered};
    case PlusDarker: return {max(covered - sum({s.alpha - s.rgb, d.alpha - d.rgb}), 0), covered};
    case Minus: return {d.rgb - s.rgb, d.alpha - s.alpha};
    case MinusClamped: return {max(d.rgb - s.rgb, 0), max(d.alpha - s.alpha, 0)};
    case Contrast: {
      const Term middle = d.alpha * 0.5;
      return {middle + product({2 * (d.rgb - middle), s.rgb - s.alpha * 0.5}), d.alpha};
    }
    case InvertOvg:
      return {sum({s.alpha * (1 - d.rgb), (1 - s.alpha) * d.rgb}), united(s.alpha, d.alpha)};
    case Red: return {join({s.rgb[0], d.rgb[1], d.rgb[2]}), d.alpha};
    case Green: return {join({d.rgb[0], s.rgb[1], d.rgb[2]}), d.alpha};
    default: return {join({d.rgb[0], d.rgb[1], s.rgb[2]}), d.alpha};
  }
}

/// Some equations jump at 1, which a driver's quotient of equal numbers may just miss.
Color straight(const Color& c) {
  const Term quotient = select({equal(c.rgb, c.alpha), 1, c.rgb / c.alpha});
  return {select(equal(c.alpha, 0), 0, quotient), c.alpha};
}

Color premultiplied(const Color& c) { return {c.rgb * c.alpha, c.alpha}; }

}  // namespace

bool is_separable(uint32_t blend_op) {
  const Advanced op{blend_op - kFirstAdvancedOp};
  return op < HslHue || (op > HslLuminosity && op < Red);
}

Term blend_advanced(const BlendInputs& inputs, uint32_t blend_op, const state::ColorOutput& state) {
  const Advanced op{blend_op - kFirstAdvancedOp};
  if (op == Zero) return inputs.unclamped.like(0);
  const Term source = inputs.source();
  Color s = {source.slice(0, 3), source[3]};
  Color d = {inputs.destination().slice(0, 3), inputs.destination_alpha()};
  Color result;
  if (op < Plus) {
    if (state.src_premultiplied) s = straight(s);
    if (state.dst_premultiplied) d = straight(d);
    result = blend_by_parts(op, Overlap{state.blend_overlap}, s, d);
  } else {
    if (!state.src_premultiplied) s = premultiplied(s);
    if (!state.dst_premultiplied) d = premultiplied(d);
    result = blend_directly(op, s, d);
  }
  if (!state.dst_premultiplied) result = straight(result);
  return join({result.rgb, result.alpha});
}

}  // namespace sinter::lowering
