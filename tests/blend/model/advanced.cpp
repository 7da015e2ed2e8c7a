// The equations of VK_EXT_blend_operation_advanced, in the shape that the specification gives them.
#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "device/vulkan.hpp"
#include "tests/blend/model/equations.hpp"

namespace sinter::test::blend {
namespace {

using std::max;
using std::min;

double least(const Colour& c) { return min({c[0], c[1], c[2]}); }
double greatest(const Colour& c) { return max({c[0], c[1], c[2]}); }
double luminosity(const Colour& c) { return 0.30 * c[0] + 0.59 * c[1] + 0.11 * c[2]; }

Colour with_luminosity(Colour colour, const Colour& model) {
  const double lum = luminosity(model);
  const double shift = lum - luminosity(colour);
  for (int c = 0; c < 3; ++c) colour[c] += shift;
  const double low = least(colour);
  const double high = greatest(colour);
  // Clipping a grey divides 0 by 0, which must not spoil black or white.
  if (high - low < 1e-6) return lum < 0 || lum > 1 ? Colour{NAN, NAN, NAN} : colour;
  for (int c = 0; c < 3; ++c) {
    if (low < 0) colour[c] = lum + (colour[c] - lum) * lum / (lum - low);
    if (high > 1) colour[c] = lum + (colour[c] - lum) * (1 - lum) / (high - lum);
  }
  return colour;
}

Colour with_saturation(Colour colour, const Colour& model) {
  const double low = least(colour);
  const double span = greatest(colour) - low;
  for (int c = 0; c < 3; ++c) {
    colour[c] = span > 0 ? (colour[c] - low) * (greatest(model) - least(model)) / span : 0;
  }
  return colour;
}

double hard_light(double s, double d) { return s <= 0.5 ? 2 * s * d : 1 - 2 * (1 - s) * (1 - d); }

double soft_light(double s, double d) {
  if (s <= 0.5) return d - (1 - 2 * s) * d * (1 - d);
  return d + (2 * s - 1) * (d <= 0.25 ? d * ((16 * d - 12) * d + 3) : std::sqrt(d) - d);
}

double vivid_light(double s, double d) {
  if (s <= 0 || s >= 1) return s <= 0 ? 0 : 1;
  return s < 0.5 ? 1 - min(1.0, (1 - d) / (2 * s)) : min(1.0, d / (2 * (1 - s)));
}

double pin_light(double s, double d) {
  if (2 * s - 1 > d) return s < 0.5 ? 0 : 2 * s - 1;
  return s < 0.5 * d ? 2 * s : d;
}

struct Row {
  double f;
  double x = 1;
  double y = 1;
  double z = 1;
};

Row table_row(std::uint32_t equation, const Colour& source, const Colour& destination, int c) {
  const double s = source[c];
  const double d = destination[c];
  switch (equation) {
    case VK_BLEND_OP_ZERO_EXT: return {0, 0, 0, 0};
    case VK_BLEND_OP_SRC_EXT: return {s, 1, 1, 0};
    case VK_BLEND_OP_DST_EXT: return {d, 1, 0, 1};
    case VK_BLEND_OP_SRC_OVER_EXT: return {s};
    case VK_BLEND_OP_DST_OVER_EXT: return {d};
    case VK_BLEND_OP_SRC_IN_EXT: return {s, 1, 0, 0};
    case VK_BLEND_OP_DST_IN_EXT: return {d, 1, 0, 0};
    case VK_BLEND_OP_SRC_OUT_EXT: return {0, 0, 1, 0};
    case VK_BLEND_OP_DST_OUT_EXT: return {0, 0, 0, 1};
    case VK_BLEND_OP_SRC_ATOP_EXT: return {s, 1, 0, 1};
    case VK_BLEND_OP_DST_ATOP_EXT: return {d, 1, 1, 0};
    case VK_BLEND_OP_XOR_EXT: return {0, 0, 1, 1};
    case VK_BLEND_OP_MULTIPLY_EXT: return {s * d};
    case VK_BLEND_OP_SCREEN_EXT: return {s + d - s * d};
    case VK_BLEND_OP_OVERLAY_EXT: return {hard_light(d, s)};
    case VK_BLEND_OP_DARKEN_EXT: return {min(s, d)};
    case VK_BLEND_OP_LIGHTEN_EXT: return {max(s, d)};
    case VK_BLEND_OP_COLORDODGE_EXT: return {d <= 0 ? 0 : s < 1 ? min(1.0, d / (1 - s)) : 1};
    case VK_BLEND_OP_COLORBURN_EXT: return {d >= 1 ? 1 : s > 0 ? 1 - min(1.0, (1 - d) / s) : 0};
    case VK_BLEND_OP_HARDLIGHT_EXT: return {hard_light(s, d)};
    case VK_BLEND_OP_SOFTLIGHT_EXT: return {soft_light(s, d)};
    case VK_BLEND_OP_DIFFERENCE_EXT: return {std::abs(d - s)};
    case VK_BLEND_OP_EXCLUSION_EXT: return {s + d - 2 * s * d};
    case VK_BLEND_OP_INVERT_EXT: return {1 - d, 1, 0, 1};
    case VK_BLEND_OP_INVERT_RGB_EXT: return {s * (1 - d), 1, 0, 1};
    case VK_BLEND_OP_LINEARDODGE_EXT: return {min(s + d, 1.0)};
    case VK_BLEND_OP_LINEARBURN_EXT: return {max(s + d - 1, 0.0)};
    case VK_BLEND_OP_VIVIDLIGHT_EXT: return {vivid_light(s, d)};
    case VK_BLEND_OP_LINEARLIGHT_EXT: return {std::clamp(2 * s + d - 1, 0.0, 1.0)};
    case VK_BLEND_OP_PINLIGHT_EXT: return {pin_light(s, d)};
    case VK_BLEND_OP_HARDMIX_EXT: return {s + d < 1 ? 0.0 : 1.0};
    case VK_BLEND_OP_HSL_HUE_EXT:
      return {with_luminosity(with_saturation(source, destination), destination)[c]};
    case VK_BLEND_OP_HSL_SATURATION_EXT:
      return {with_luminosity(with_saturation(destination, source), destination)[c]};
    case VK_BLEND_OP_HSL_COLOR_EXT: return {with_luminosity(source, destination)[c]};
    case VK_BLEND_OP_HSL_LUMINOSITY_EXT: return {with_luminosity(destination, source)[c]};
    default: throw std::out_of_range("no such equation");
  }
}

/// The shares of the pixel that both cover, that the source alone does, and the destination alone.
std::array<double, 3> shares(std::uint32_t overlap, double s, double d) {
  switch (overlap) {
    case VK_BLEND_OVERLAP_UNCORRELATED_EXT: return {s * d, s * (1 - d), d * (1 - s)};
    case VK_BLEND_OVERLAP_CONJOINT_EXT: return {min(s, d), max(s - d, 0.0), max(d - s, 0.0)};
    case VK_BLEND_OVERLAP_DISJOINT_EXT: return {max(s + d - 1, 0.0), min(s, 1 - d), min(d, 1 - s)};
    default: throw std::out_of_range("no such overlap");
  }
}

/// The "additional RGB" equations, on premultiplied colours.
double additional(std::uint32_t equation, const Colour& source, const Colour& destination, int c) {
  const double s = source[c];
  const double d = destination[c];
  const double as = source[kAlpha];
  const double ad = destination[kAlpha];
  switch (equation) {
    case VK_BLEND_OP_PLUS_EXT: return s + d;
    case VK_BLEND_OP_PLUS_CLAMPED_EXT: return min(1.0, s + d);
    case VK_BLEND_OP_PLUS_CLAMPED_ALPHA_EXT: return min({1.0, as + ad, s + d});
    case VK_BLEND_OP_PLUS_DARKER_EXT: return max(0.0, min(1.0, as + ad) - ((as - s) + (ad - d)));
    case VK_BLEND_OP_MINUS_EXT: return d - s;
    case VK_BLEND_OP_MINUS_CLAMPED_EXT: return max(0.0, d - s);
    case VK_BLEND_OP_CONTRAST_EXT:
      return c == kAlpha ? ad : ad / 2 + 2 * (d - ad / 2) * (s - as / 2);
    case VK_BLEND_OP_INVERT_OVG_EXT:
      return c == kAlpha ? as + ad - as * ad : as * (1 - d) + (1 - as) * d;
    case VK_BLEND_OP_RED_EXT: return c == 0 ? s : d;
    case VK_BLEND_OP_GREEN_EXT: return c == 1 ? s : d;
    case VK_BLEND_OP_BLUE_EXT: return c == 2 ? s : d;
    default: throw std::out_of_range("no such equation");
  }
}

Colour multiplied(Colour colour) {
  for (int c = 0; c < 3; ++c) colour[c] *= colour[kAlpha];
  return colour;
}

Colour divided(Colour colour) {
  for (int c = 0; c < 3; ++c) colour[c] = colour[kAlpha] == 0 ? 0 : colour[c] / colour[kAlpha];
  return colour;
}

double magnitude(const Colour& colour) {
  return max({1.0, greatest(colour), -least(colour)}) * max(1.0, colour[kAlpha]);
}

/// The result is premultiplied.
Blended blend_premultiplied(std::uint32_t equation, const state::ColorOutput& state,
                            const Operands& in) {
  Blended result{};
  if (equation >= VK_BLEND_OP_PLUS_EXT) {
    const Colour s = state.src_premultiplied ? in.source : multiplied(in.source);
    const Colour d = state.dst_premultiplied ? in.destination : multiplied(in.destination);
    for (int c = 0; c < 4; ++c) result.value[c] = additional(equation, s, d, c);
    result.scale.fill(magnitude(s) * magnitude(d));
    return result;
  }
  const Colour s = state.src_premultiplied ? divided(in.source) : in.source;
  const Colour d = state.dst_premultiplied ? divided(in.destination) : in.destination;
  const auto [both, source_only, destination_only] =
      shares(state.blend_overlap, s[kAlpha], d[kAlpha]);
  for (int c = 0; c < 3; ++c) {
    const auto [f, x, y, z] = table_row(equation, s, d, c);
    result.value[c] = f * both + y * s[c] * source_only + z * d[c] * destination_only;
    result.value[kAlpha] = x * both + y * source_only + z * destination_only;
    result.scale[c] = max(std::abs(f), magnitude(s) * magnitude(d));
  }
  result.scale[kAlpha] = max(1.0, s[kAlpha]) * max(1.0, d[kAlpha]);
  return result;
}

}  // namespace

Blended blend_advanced(std::uint32_t equation, const state::ColorOutput& state,
                       const Operands& operands) {
  Blended result = blend_premultiplied(equation, state, operands);
  const double alpha = result.value[kAlpha];
  if (min({operands.source[kAlpha], operands.destination[kAlpha], alpha}) < 0) {
    result.value.fill(NAN);
    return result;
  }
  for (int c = 0; c < 3; ++c) {
    const auto is_ill_formed = [c](const Colour& colour) {
      return colour[kAlpha] == 0 && colour[c] != 0;
    };
    if ((state.src_premultiplied && is_ill_formed(operands.source)) ||
        (state.dst_premultiplied ? is_ill_formed(operands.destination)
                                 : is_ill_formed(result.value))) {
      result.value[c] = NAN;
    }
    if (state.dst_premultiplied || alpha == 0) continue;
    result.value[c] /= alpha;
    result.scale[c] = max(result.scale[c], std::abs(result.value[c])) / min(alpha, 1.0);
  }
  return result;
}

}  // namespace sinter::test::blend
