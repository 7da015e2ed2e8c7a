#include "verify/field.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

#include "verify/text.hpp"

namespace sinter::device {
namespace {

static_assert(std::endian::native == std::endian::little);

std::uint64_t mask(unsigned bits) { return ~std::uint64_t{0} >> (64 - bits); }

/// Only fields narrower than 32 bits start inside a byte, so this is at most 8.
std::size_t bytes_touched(const Field& field) { return (field.first_bit % 8 + field.bits + 7) / 8; }

std::int64_t sign_extend(std::uint64_t raw, unsigned bits) {
  return static_cast<std::int64_t>(raw << (64 - bits)) >> (64 - bits);
}

// Floats of 16, 11 and 10 bits share a 5-bit exponent. Only the first has a sign.
constexpr int kSmallBias = 15;
int small_mantissa_bits(unsigned bits) { return bits == 16 ? 10 : static_cast<int>(bits) - 5; }

double decode_small_float(std::uint64_t raw, unsigned bits) {
  const int width = small_mantissa_bits(bits);
  const double fraction = std::ldexp(static_cast<double>(raw & mask(width)), -width);
  const int exponent = static_cast<int>(raw >> width & 31);
  const double sign = raw >> 15 != 0 ? -1 : 1;
  if (exponent == 0) return sign * std::ldexp(fraction, 1 - kSmallBias);
  if (exponent != 31) return sign * std::ldexp(1 + fraction, exponent - kSmallBias);
  return fraction == 0 ? sign * std::numeric_limits<double>::infinity() : std::nan("");
}

/// Gives zero where the result would be denormal: devices may flush those, and so disagree.
std::uint64_t encode_small_float(double value, unsigned bits) {
  const int width = small_mantissa_bits(bits);
  const std::uint64_t sign = bits == 16 && value < 0 ? 0x8000 : 0;
  if (std::isnan(value)) return mask(6) << (width - 1);
  if (std::isinf(value)) return sign | mask(5) << width;
  const double magnitude = std::min(std::abs(value), 32768.0);
  if (magnitude < std::ldexp(1, 1 - kSmallBias)) return 0;
  const int exponent = std::ilogb(magnitude);
  const auto mantissa = static_cast<std::uint64_t>(std::ldexp(magnitude, width - exponent));
  return sign | static_cast<std::uint64_t>(exponent + kSmallBias) << width |
         (mantissa & mask(width));
}

std::uint64_t encode(const Field& field, double value) {
  const auto whole = [](double number) {
    return static_cast<std::uint64_t>(
        static_cast<std::int64_t>(std::clamp(number, -0x1p63, 0x1p63 - 1024)));
  };
  switch (field.encoding) {
    case Encoding::Uint:
    case Encoding::Int: return whole(value);
    case Encoding::Unorm:
      return whole(std::clamp(value, 0.0, 1.0) * static_cast<double>(mask(field.bits)));
    case Encoding::Snorm:
      return whole(std::clamp(value, -1.0, 1.0) * static_cast<double>(mask(field.bits - 1U)));
    case Encoding::Float: break;
  }
  if (field.bits == 32) return std::bit_cast<std::uint32_t>(static_cast<float>(value));
  if (field.bits == 64) return std::bit_cast<std::uint64_t>(value);
  return encode_small_float(value, field.bits);
}

}  // namespace

std::uint32_t Contents::add_name(std::string name) {
  if (names.empty() || names.back() != name) names.push_back(std::move(name));
  return static_cast<std::uint32_t>(names.size() - 1);
}

std::uint64_t load_bits(std::span<const std::byte> element, const Field& field) {
  std::uint64_t raw = 0;
  std::memcpy(&raw, &element[field.first_bit / 8], bytes_touched(field));
  return raw >> field.first_bit % 8 & mask(field.bits);
}

double load(std::span<const std::byte> element, const Field& field) {
  const std::uint64_t raw = load_bits(element, field);
  switch (field.encoding) {
    case Encoding::Uint: return static_cast<double>(raw);
    case Encoding::Int: return static_cast<double>(sign_extend(raw, field.bits));
    case Encoding::Unorm: return static_cast<double>(raw) / static_cast<double>(mask(field.bits));
    case Encoding::Snorm:
      return std::max(-1.0, static_cast<double>(sign_extend(raw, field.bits)) /
                                static_cast<double>(mask(field.bits - 1U)));
    case Encoding::Float: break;
  }
  if (field.bits == 32) return std::bit_cast<float>(static_cast<std::uint32_t>(raw));
  if (field.bits == 64) return std::bit_cast<double>(raw);
  return decode_small_float(raw, field.bits);
}

void store(std::span<std::byte> element, const Field& field, double value) {
  std::byte* const first = &element[field.first_bit / 8];
  const std::uint64_t encoded = encode(field, value) & mask(field.bits);
  const std::uint64_t shift = field.first_bit % 8;
  if (field.bits == 32) {  // Nearly all are, and a copy of a known size is far quicker.
    std::memcpy(first, &encoded, 4);
    return;
  }
  std::uint64_t raw = 0;
  std::memcpy(&raw, first, bytes_touched(field));
  raw = (raw & ~(mask(field.bits) << shift)) | encoded << shift;
  std::memcpy(first, &raw, bytes_touched(field));
}

std::string to_text(std::span<const std::byte> element, const Field& field) {
  const std::uint64_t raw = load_bits(element, field);
  if (field.encoding == Encoding::Uint) return std::to_string(raw);
  if (field.encoding == Encoding::Int) return std::to_string(sign_extend(raw, field.bits));
  const double value = load(element, field);
  return field.bits == 64 ? concat(value) : concat(static_cast<float>(value));
}

}  // namespace sinter::device
