#include "tests/blend/model/format.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace sinter::test::blend {
namespace {

// Halves, the unsigned floats and the shared exponent all have this bias.
constexpr int kBias = 15;
constexpr int kSharedMantissa = 9;

int mantissa_bits(std::uint32_t bits) {
  return bits == 32 ? 23 : bits == 16 ? 10 : static_cast<int>(bits) - 5;
}

double to_linear(double c) { return c <= 0.04045 ? c / 12.92 : std::pow((c + 0.055) / 1.055, 2.4); }
double to_srgb(double c) {
  return c < 0.0031308 ? 12.92 * c : 1.055 * std::pow(c, 1 / 2.4) - 0.055;
}

double decode_float(std::uint32_t code, std::uint32_t bits) {
  if (bits == 32) return std::bit_cast<float>(code);
  const int width = mantissa_bits(bits);
  const int exponent = static_cast<int>(code >> width & 31);
  const double fraction = std::ldexp(code & ((1U << width) - 1), -width);
  double size = std::ldexp(exponent == 0 ? fraction : 1 + fraction, std::max(exponent, 1) - kBias);
  if (exponent == 31) size = fraction == 0 ? INFINITY : NAN;
  return (code >> 15) != 0 ? -size : size;
}

std::uint32_t encode_float(double value, std::uint32_t bits) {
  if (bits == 32) return std::bit_cast<std::uint32_t>(static_cast<float>(value));
  const int width = mantissa_bits(bits);
  const std::uint32_t infinity = 31U << width;
  if (std::isnan(value)) return infinity | 1;
  if (value < 0) return bits == 16 ? 0x8000 | encode_float(-value, bits) : 0;
  if (value >= 0x1p16) return infinity;
  const int exponent = std::max(std::ilogb(value), 1 - kBias);
  // The leading 1, or a carry out of the mantissa, adds to the exponent.
  return ((exponent + kBias - 1) << width) +
         static_cast<std::uint32_t>(std::nearbyint(std::ldexp(value, width - exponent)));
}

double clamp_shared(double value) { return value > 0 ? std::min(value, 65408.0) : 0; }

int shared_exponent(const Colour& colour) {
  const double top =
      std::max({clamp_shared(colour[0]), clamp_shared(colour[1]), clamp_shared(colour[2])});
  const int exponent = std::max(std::ilogb(top), -kBias - 1) + kBias + 1;
  const double mantissa = std::floor(std::ldexp(top, kBias + kSharedMantissa - exponent) + 0.5);
  return mantissa == 1 << kSharedMantissa ? exponent + 1 : exponent;
}

}  // namespace

bool Format::has(int channel) const {
  return bits[channel] != 0 && (channel != kAlpha || numeric != Numeric::SharedExponent);
}

std::uint32_t Format::mask(int channel) const {
  return static_cast<std::uint32_t>((std::uint64_t{1} << bits[channel]) - 1);
}

bool Format::is_signed() const {
  return numeric == Numeric::Snorm || numeric == Numeric::Sscaled || numeric == Numeric::Sint ||
         (numeric == Numeric::Float && bits[0] >= 16);
}

double Format::highest(int channel) const {
  if (is_normalised()) return 1;
  if (numeric == Numeric::SharedExponent) return clamp_shared(INFINITY);
  if (!is_float()) return mask(channel) >> (is_signed() ? 1 : 0);
  if (bits[channel] == 32) return std::numeric_limits<float>::max();
  return decode_float((31U << mantissa_bits(bits[channel])) - 1, bits[channel]);
}

double Format::lowest(int channel) const {
  if (!is_signed()) return 0;
  return is_normalised() || is_float() ? -highest(channel) : -highest(channel) - 1;
}

double Format::unrounded(int channel, double value) const {
  value = std::clamp(value, lowest(channel), highest(channel));
  if (!is_normalised()) return value;
  if (numeric == Numeric::Srgb && channel != kAlpha) value = to_srgb(value);
  return value * (mask(channel) >> (is_signed() ? 1 : 0));
}

double Format::step(int channel, const Colour& colour) const {
  if (numeric == Numeric::SharedExponent) {
    return std::ldexp(1, shared_exponent(colour) - kBias - kSharedMantissa);
  }
  const double value = std::clamp(colour[channel], lowest(channel), highest(channel));
  const int least = bits[channel] == 32 ? -126 : 1 - kBias;
  return std::ldexp(1, std::max(std::ilogb(value), least) - mantissa_bits(bits[channel]));
}

Colour Format::decode(const Texel& texel) const {
  Colour colour = {0, 0, 0, 1};
  for (int c = 0; c < 4; ++c) {
    if (!has(c)) continue;
    double& value = colour[c] = texel[c];
    if (numeric == Numeric::SharedExponent) {
      value = std::ldexp(value, static_cast<int>(texel[kAlpha]) - kBias - kSharedMantissa);
    } else if (numeric == Numeric::Float) {
      value = decode_float(texel[c], bits[c]);
    } else {
      const std::uint32_t top = mask(c) >> (is_signed() ? 1 : 0);
      if (texel[c] > top) value -= mask(c) + 1.0;
      if (is_normalised()) value = std::max(value / top, -1.0);
      if (numeric == Numeric::Srgb && c != kAlpha) value = to_linear(value);
    }
  }
  return colour;
}

Texel Format::encode(const Colour& colour) const {
  Texel texel{};
  for (int c = 0; c < 4; ++c) {
    if (!has(c)) continue;
    if (numeric == Numeric::SharedExponent) {
      texel[c] =
          static_cast<std::uint32_t>(std::llround(clamp_shared(colour[c]) / step(c, colour)));
      texel[kAlpha] = shared_exponent(colour);
    } else if (numeric == Numeric::Float) {
      texel[c] = encode_float(colour[c], bits[c]);
    } else if (!std::isnan(colour[c])) {
      texel[c] = static_cast<std::uint32_t>(std::llrint(unrounded(c, colour[c]))) & mask(c);
    }
  }
  return texel;
}

void Format::pack(const Texel& texel, std::span<std::byte> memory) const {
  for (int c = 0; c < 4; ++c) {
    std::uint64_t field = std::uint64_t{texel[c] & mask(c)} << shift[c] % 8;
    for (std::size_t i = shift[c] / 8; field != 0; field >>= 8) {
      memory[i++] |= static_cast<std::byte>(field);
    }
  }
}

Texel Format::unpack(std::span<const std::byte> memory) const {
  Texel texel{};
  for (int c = 0; c < 4; ++c) {
    std::uint64_t field = 0;
    for (std::size_t i = (shift[c] + bits[c] + 7) / 8; i > shift[c] / 8; --i) {
      field = field << 8 | std::to_integer<std::uint64_t>(memory[i - 1]);
    }
    texel[c] = static_cast<std::uint32_t>(field >> shift[c] % 8) & mask(c);
  }
  return texel;
}

}  // namespace sinter::test::blend
