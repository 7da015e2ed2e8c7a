#include "lower/conversion.hpp"

#include <algorithm>
#include <cmath>

#include "lower/small_floats.hpp"

namespace sinter::lowering {
namespace {

constexpr uint32_t kWordBits = 32;

/// A constant that has `lane(i)` for channel i.
template <class Lane>
Term per_channel(ir::Builder& builder, const Format& format, Number scalar, Lane lane) {
  std::array<double, 4> lanes{};
  for (uint32_t i = 0; i < format.count; ++i) lanes[i] = lane(i);
  return constant(builder, scalar, {lanes.data(), format.count});
}

/// The largest integer that channel i holds.
double highest(const Format& format, uint32_t i) {
  return std::ldexp(1.0, static_cast<int>(format.bits[i]) - (format.is_signed() ? 1 : 0)) - 1;
}

/// SNORM leaves out the most negative code.
double lowest(const Format& format, uint32_t i) {
  if (!format.is_signed()) return 0;
  return -highest(format, i) - (format.numeric == Numeric::Snorm ? 0 : 1);
}

Term limit(ir::Builder& builder, const Format& format, Number scalar,
           double (*bound)(const Format&, uint32_t)) {
  return per_channel(builder, format, scalar, [&](uint32_t i) { return bound(format, i); });
}

Number integer_of(const Format& format) { return format.is_signed() ? kInt : kUint; }

/// Applies `curve` to all but alpha.
template <class Curve>
Term on_color_lanes(const Term& channels, Curve curve) {
  if (channels.lanes() < 4) return curve(channels);
  return join({curve(channels.slice(0, 3)), channels[3]});
}

Term srgb_to_linear(const Term& c) {
  return select({c <= 0.04045, c * (1 / 12.92), pow((c + 0.055) / 1.055, 2.4)});
}

Term linear_to_srgb(const Term& c) {
  return select({c < 0.0031308, c * 12.92, pow(c, 1 / 2.4) * 1.055 - 0.055});
}

Term sign_extend(const Format& format, const Term& codes) {
  const Term spare = per_channel(codes.builder(), format, kInt,
                                 [&](uint32_t i) { return kWordBits - format.bits[i]; });
  return (codes << spare).bitcast(kInt) >> spare;
}

/// Vulkan rounds a product correctly, if in either direction, but not a quotient. So that the
/// highest code gives exactly 1, the reciprocal is rounded up and the product clamped.
Term normalize(const Format& format, const Term& integers) {
  const Term scale = per_channel(integers.builder(), format, kFloat, [&](uint32_t i) {
    const auto top = static_cast<float>(highest(format, i));
    float reciprocal = 1 / top;
    if (double{top} * reciprocal < 1) reciprocal = std::nextafter(reciprocal, 2.0F);
    return reciprocal;
  });
  const Term result = integers.to(kFloat) * scale;
  return format.is_signed() ? clamp(result, -1, 1) : min(result, 1);
}

/// No float equals the largest 32-bit integers, and converting one past them is undefined.
Term saturate_to_integers(const Format& format, const Term& rounded) {
  ir::Builder& builder = rounded.builder();
  const Number integer = integer_of(format);
  if (format.bits[0] < kWordBits) return rounded.to(integer);
  const auto top = static_cast<float>(highest(format, 0));
  const Term inside = min(rounded, std::nextafter(top, 0.0F)).to(integer);
  const Term result = select({rounded >= top, limit(builder, format, integer, highest), inside});
  return max(result, limit(builder, format, integer, lowest));
}

Term to_integers(const Format& format, Term channels, bool is_in_range) {
  ir::Builder& builder = channels.builder();
  const Number scalar = format.number();
  if (format.is_integer()) {
    if (is_in_range || format.bits[0] == kWordBits) return channels;
    const Term top = limit(builder, format, scalar, highest);
    if (!format.is_signed()) return min(channels, top);
    return clamp(channels, limit(builder, format, scalar, lowest), top);
  }
  const Term top = limit(builder, format, scalar, highest);
  if (!is_in_range) {
    channels = select(is_nan(channels), 0, channels);
    channels = format.is_scaled() ? clamp(channels, limit(builder, format, scalar, lowest), top)
                                  : clamp(channels, format.is_signed() ? -1 : 0, 1);
  }
  if (format.numeric == Numeric::Srgb) channels = on_color_lanes(channels, linear_to_srgb);
  return saturate_to_integers(format, round_even(format.is_scaled() ? channels : channels * top));
}

Term encode_fixed(const Format& format, const Term& color, bool is_in_range) {
  const Term integers = to_integers(format, color.slice(format.first, format.count), is_in_range);
  const Term codes = integers.bitcast(kUint);
  return format.is_signed() ? codes & full_codes(color.builder(), format) : codes;
}

}  // namespace

Term full_codes(ir::Builder& builder, const Format& format) {
  return per_channel(builder, format, kUint,
                     [&](uint32_t i) { return UINT32_MAX >> (kWordBits - format.bits[i]); });
}

Term pad_color(const Term& channels, uint32_t first) {
  InlineVector<Term, 4> parts;
  for (uint32_t lane = 0; lane < 4; lane += lane == first ? channels.lanes() : 1) {
    parts.push_back(lane == first ? channels : Term(lane == 3 ? 1 : 0));
  }
  return join(parts);
}

Term decode(const Format& format, const Term& codes) {
  if (format.is_float()) return pad_color(decode_floats(format, codes));
  Term channels = format.is_signed() ? sign_extend(format, codes) : codes;
  if (format.is_scaled()) {
    channels = channels.to(kFloat);
  } else if (!format.is_integer()) {
    channels = normalize(format, channels);
  }
  if (format.numeric == Numeric::Srgb) channels = on_color_lanes(channels, srgb_to_linear);
  return pad_color(channels, format.first);
}

Term encode(const Format& format, const Term& color) {
  if (format.is_float()) return encode_floats(format, color);
  return encode_fixed(format, color, /*is_in_range=*/false);
}

Term encode_in_range(const Format& format, const Term& color) {
  return encode_fixed(format, color, /*is_in_range=*/true);
}

// No channel crosses from one 32-bit word into the next.
Term repack(const Format& from, const Format& to, const Term& codes) {
  InlineVector<uint32_t, 4> twins;
  for (uint32_t i = 0; i < to.count; ++i) {
    for (uint32_t j = 0; j < from.count; ++j) {
      if (from.offsets[j] == to.offsets[i] && from.bits[j] == to.bits[i]) twins.push_back(j);
    }
  }
  if (twins.size() == to.count) return codes.swizzle(twins);

  ir::Builder& builder = codes.builder();
  const auto shifts = [&](const Format& format) {
    return per_channel(builder, format, kUint,
                       [&](uint32_t i) { return format.offsets[i] % kWordBits; });
  };
  InlineVector<uint32_t, 4> holders;
  for (uint32_t i = 0; i < to.count; ++i) holders.push_back(to.offsets[i] / kWordBits);
  const auto packed = [&] {
    const Term placed = codes << shifts(from);
    std::array<Term, 4> words;
    words.fill(constant(builder, kUint, {0}));
    for (uint32_t j = 0; j < from.count; ++j) {
      Term& word = words[from.offsets[j] / kWordBits];
      word = word | placed[j];
    }
    InlineVector<Term, 4> lanes;
    for (const uint32_t holder : holders) lanes.push_back(words[holder]);
    return join(lanes);
  };
  const bool are_words = from.bits[0] == kWordBits && to.size() <= from.size();
  const Term shifted = (are_words ? codes.swizzle(holders) : packed()) >> shifts(to);
  return shifted & full_codes(builder, to);
}

}  // namespace sinter::lowering
