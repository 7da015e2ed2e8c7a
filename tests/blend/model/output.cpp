#include "tests/blend/model/output.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "device/vulkan.hpp"

namespace sinter::test::blend {
namespace {

bool passes(std::uint32_t compare_op, double a, double b) {
  switch (compare_op) {
    case VK_COMPARE_OP_NEVER: return false;
    case VK_COMPARE_OP_LESS: return a < b;
    case VK_COMPARE_OP_EQUAL: return a == b;
    case VK_COMPARE_OP_LESS_OR_EQUAL: return a <= b;
    case VK_COMPARE_OP_GREATER: return a > b;
    case VK_COMPARE_OP_NOT_EQUAL: return a != b;
    case VK_COMPARE_OP_GREATER_OR_EQUAL: return a >= b;
    default: return true;
  }
}

void clamp(Colour& colour, double low) {
  for (double& value : colour) value = std::clamp(value, low, 1.0);
}

/// Equal values stay equal, and 0 and 1 stay put: the equations' special cases must still be met.
void nudge(Colour& colour, std::uint32_t seed) {
  constexpr double kNudge = 0x1p-22;
  for (double& value : colour) {
    if (value == 1) continue;
    std::uint64_t hash = std::bit_cast<std::uint64_t>(value) + seed;
    for (int round = 0; round < 3; ++round) hash = (hash ^ hash >> 32) * 0x9e3779b97f4a7c15;
    value *= (hash >> 63) != 0 ? 1 + kNudge : 1 - kNudge;
  }
}

bool is_finite(const Colour& colour) {
  return std::ranges::all_of(colour, [](double value) { return std::isfinite(value); });
}

Colour to_channels(const state::Attachment& attachment, const Colour& colour) {
  Colour channels;
  for (int c = 0; c < 4; ++c) channels[c] = colour[component_in(attachment, c).value_or(c)];
  return channels;
}

Expected replace(const Format& format, const Colour& source) {
  const bool is_float32 = format.is_float() && format.bits[0] == 32;
  Expected result{.value = source, .exact = format.is_integer() || is_float32 ? 0xFU : 0};
  for (int c = 0; c < 4; ++c) {
    result.scale[c] = std::abs(source[c]);
    if (!format.has(c) || format.is_float()) continue;
    const bool fits = source[c] >= format.lowest(c) && source[c] <= format.highest(c);
    if (format.is_integer() ? !fits : std::isnan(source[c])) result.undefined |= 1U << c;
  }
  return result;
}

Expected logic(std::uint32_t op, const Format& format, const Colour& source,
               const Texel& destination) {
  Texel texel = format.encode(source);
  for (int c = 0; c < 4; ++c) {
    texel[c] = apply_logic_op(op, texel[c], destination[c]) & format.mask(c);
  }
  return {
      .value = format.decode(texel), .undefined = replace(format, source).undefined, .exact = 0xF};
}

Expected blend(const state::ColorOutput& state, const state::Attachment& attachment,
               const Format& format, Operands in, std::uint32_t nudge_seed) {
  std::ranges::copy(state.blend_constants.values, in.constant.begin());
  if (attachment.padding_alpha) in.destination[kAlpha] = 1;
  const Colour stored = in.destination;
  for (int c = 0; c < 4; ++c) {
    const int lane = lane_of(attachment.swizzle, c);
    in.destination[c] = lane < 0 ? lane + 2 : stored[lane];
  }
  for (Colour* colour : {&in.source, &in.second, &in.destination, &in.constant}) {
    if (format.is_normalised()) clamp(*colour, format.lowest(0));
    if (!is_finite(*colour)) return {.undefined = 0xF};
    if (nudge_seed != 0) nudge(*colour, nudge_seed);
  }
  const bool clamps_factors = state.clamp_blend_factors && format.is_normalised();
  const Blended blended = attachment.color_blend_op >= kFirstAdvancedEquation
                              ? blend_advanced(attachment.color_blend_op, state, in)
                              : blend_basic(attachment, in, clamps_factors ? 1 : INFINITY);
  Expected result{to_channels(attachment, blended.value), to_channels(attachment, blended.scale)};
  for (int c = 0; c < 4; ++c) result.undefined |= std::isnan(result.value[c]) ? 1U << c : 0;
  return result;
}

}  // namespace

int lane_of(const state::Swizzle& swizzle, int component) {
  if (swizzle[component] == VK_COMPONENT_SWIZZLE_IDENTITY) return component;
  return static_cast<int>(swizzle[component]) - VK_COMPONENT_SWIZZLE_R;
}

std::optional<int> component_in(const state::Attachment& attachment, int channel) {
  if (channel == kAlpha && attachment.padding_alpha) return std::nullopt;
  for (int c = 0; c < 4; ++c) {
    if (lane_of(attachment.swizzle, c) == channel) return c;
  }
  return std::nullopt;
}

Formats formats_of(const state::ColorOutput& state) {
  Formats formats{};
  for (std::uint32_t slot = 0; slot < kSlots; ++slot) {
    if (state.attachments[slot]) formats[slot] = &format_of(state.attachments[slot]->format);
  }
  return formats;
}

Coverage prepare(const state::ColorOutput& state, const Formats& formats, Colours& colours) {
  const auto is_float = [&](std::uint32_t slot) {
    return formats[slot] == nullptr || !formats[slot]->is_integer();
  };
  if (state.broadcast_color) colours.first.fill(Colour(colours.first[0]));
  for (std::uint32_t slot = 0; slot < kSlots && state.clamp_fragment_color; ++slot) {
    if (!is_float(slot)) continue;
    clamp(colours.first[slot], 0);
    clamp(colours.second[slot], 0);
  }
  double& alpha = colours.first[0][kAlpha];
  Coverage coverage = Coverage::All;
  if (state.alpha_to_coverage_enable && is_float(0) && alpha < 1) {
    coverage = alpha > 0 ? Coverage::Some : Coverage::None;
  }
  for (std::uint32_t slot = 0; slot < kSlots && state.alpha_to_one_enable; ++slot) {
    if (!is_float(slot) || (slot != 0 && !state.alpha_to_one_all_colors)) continue;
    colours.first[slot][kAlpha] = 1;
    if (state.alpha_to_one_all_colors) colours.second[slot][kAlpha] = 1;
  }
  const auto& test = state.alpha_test;
  if (test && is_float(0) && !passes(test->compare_op, alpha, test->reference.values.at(0))) {
    return Coverage::None;
  }
  return coverage;
}

Operation operation_of(const state::ColorOutput& state, std::uint32_t slot, const Format& format) {
  if (state.logic_op_enable) {
    const bool passes_through =
        format.is_float() || format.numeric == Numeric::Srgb || state.logic_op == VK_LOGIC_OP_COPY;
    return passes_through ? Operation::Replace : Operation::Logic;
  }
  const state::Attachment& attachment = state.attachments[slot].value();
  if (!attachment.blend_enable || format.is_integer()) return Operation::Replace;
  return attachment.color_blend_op < kFirstAdvancedEquation ? Operation::Basic
                                                            : Operation::Advanced;
}

Expected unchanged(const Format& format, const Texel& destination) {
  return {.value = format.decode(destination), .exact = 0xF};
}

Expected write(const state::ColorOutput& state, std::uint32_t slot, const Format& format,
               const Colours& colours, const Texel& destination, const Inexactness& inexactness) {
  const state::Attachment& attachment = state.attachments[slot].value();
  const Colour& source = colours.first[slot];
  const Colour old = format.decode(destination);
  Colour seen = old;
  if (format.numeric == Numeric::Srgb && inexactness.srgb != nullptr) {
    for (int c = 0; c < 3; ++c) seen[c] = (*inexactness.srgb)[destination[c]];
  }
  Expected result;
  switch (operation_of(state, slot, format)) {
    case Operation::Replace: result = replace(format, to_channels(attachment, source)); break;
    case Operation::Logic:
      result = logic(state.logic_op, format, to_channels(attachment, source), destination);
      break;
    default:
      result =
          blend(state, attachment, format, {source, colours.second[slot], seen}, inexactness.nudge);
  }

  const bool is_enabled = state.color_write_enables.empty() || state.color_write_enables.at(slot);
  const std::uint32_t mask = is_enabled ? attachment.color_write_mask : 0;
  std::uint32_t kept = 0;
  for (int c = 0; c < 4; ++c) {
    const std::optional<int> component = component_in(attachment, c);
    if (!component) result.undefined |= 1U << c;
    if (!component || (mask >> *component & 1) != 0) continue;
    result.value[c] = old[c];
    kept |= 1U << c;
  }
  result.undefined &= ~kept;
  result.exact |= kept;
  // Writing one channel of a shared exponent rounds the others again.
  if (format.numeric == Numeric::SharedExponent && (kept & 7) != 7) {
    result.exact = 0;
    if ((result.undefined & 7) != 0) result.undefined = 0xF;
  }
  return result;
}

}  // namespace sinter::test::blend
