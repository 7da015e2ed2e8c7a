// The encodings work on bits alone, so they are right in any floating-point environment.

#include <bit>

#include "eval/parts.hpp"

namespace sinter::eval {
namespace {

struct Format {
  uint32_t fraction_bits;
  int bias;

  uint64_t implicit_bit() const { return uint64_t{1} << fraction_bits; }
  uint64_t infinity() const { return static_cast<uint64_t>(2 * bias + 1) << fraction_bits; }
};

constexpr Format kDouble = {52, 1023};

Format format_of(uint32_t width) {
  return width == 16 ? Format{10, 15} : width == 32 ? Format{23, 127} : kDouble;
}

uint64_t shift_to_nearest_even(uint64_t bits, uint32_t shift) {
  if (shift >= 64) return 0;
  const uint64_t half = uint64_t{1} << (shift - 1);
  return (bits + half - 1 + (bits >> shift & 1)) >> shift;
}

uint64_t widen(uint64_t magnitude, Format from) {
  if (magnitude == 0) return 0;
  const uint32_t gained = kDouble.fraction_bits - from.fraction_bits;
  if (magnitude >= from.infinity()) return kDouble.infinity() | magnitude << gained;
  // A denormal is shifted until it has a leading one, and its exponent pays for that.
  const int shift =
      std::max(0, std::countl_zero(magnitude) - std::countl_zero(from.implicit_bit()));
  const auto rebias = static_cast<uint64_t>(kDouble.bias - from.bias - shift);
  return (magnitude << shift << gained) + (rebias << kDouble.fraction_bits);
}

uint64_t narrow(uint64_t magnitude, Format to) {
  if (magnitude > kDouble.infinity()) return to.infinity() | to.implicit_bit() >> 1;
  const int exponent =
      static_cast<int>(magnitude >> kDouble.fraction_bits) - kDouble.bias + to.bias;
  const uint64_t significand = (magnitude & (kDouble.implicit_bit() - 1)) | kDouble.implicit_bit();
  const uint32_t lost = kDouble.fraction_bits - to.fraction_bits;
  if (exponent < 1) {
    return shift_to_nearest_even(significand, lost + static_cast<uint32_t>(1 - exponent));
  }
  // The significand's leading one, and any carry out of it, add to the exponent.
  const uint64_t base = static_cast<uint64_t>(exponent - 1) << to.fraction_bits;
  return std::min(base + shift_to_nearest_even(significand, lost), to.infinity());
}

/// Whether two significands multiply to one that a double holds. Not every host's fma is exact.
bool has_exact_product(double a, double b) {
  const auto odd_part = [](double x) {
    const uint64_t significand =
        (std::bit_cast<uint64_t>(x) & (kDouble.implicit_bit() - 1)) | kDouble.implicit_bit();
    return significand >> std::countr_zero(significand);
  };
  return a == 0 || b == 0 || odd_part(a) <= (2 * kDouble.implicit_bit() - 1) / odd_part(b);
}

}  // namespace

double decode_float(uint64_t bits, uint32_t width) {
  if (width == 64) return std::bit_cast<double>(bits);
  const uint64_t sign = bits >> (width - 1) << 63;
  return std::bit_cast<double>(sign | widen(bits & ir::width_mask(width - 1), format_of(width)));
}

uint64_t encode_float(double value, uint32_t width) {
  const auto bits = std::bit_cast<uint64_t>(value);
  if (width == 64) return bits;
  return bits >> 63 << (width - 1) | narrow(bits & ir::width_mask(63), format_of(width));
}

std::optional<uint64_t> fit_float(double value, uint32_t width) {
  const uint64_t bits = encode_float(value, width);
  const bool overflows = std::isinf(decode_float(bits, width)) && !std::isinf(value);
  return overflows ? std::nullopt : std::optional(bits);
}

double FloatMath::checked(double value) {
  const double least_normal = decode_float(format_of(width_).implicit_bit(), width_);
  if (!std::isfinite(value) || (value != 0 && std::abs(value) < least_normal)) {
    degrade(Fidelity::Exceptional);
  }
  return value;
}

// A double has more than twice the precision of a float, so for sums, products, quotients and
// roots, rounding twice gives the same as rounding once.
double FloatMath::round(double value) {
  const double rounded = decode_float(encode_float(value, width_), width_);
  if (rounded != value) degrade(Fidelity::Rounded);
  return checked(rounded);
}

double FloatMath::add(double a, double b) {
  const double sum = a + b;
  // Taking away the larger term is exact, so it shows whether the smaller one arrived whole.
  if (sum - a != b || sum - b != a) degrade(Fidelity::Rounded);
  return round(sum);
}

double FloatMath::multiply(double a, double b) {
  const double product = a * b;
  if (width_ == 64 && !has_exact_product(a, b)) degrade(Fidelity::Rounded);
  return unless_vanished(round(product), a != 0 && b != 0);
}

double FloatMath::divide(double a, double b) { return unless_vanished(approximate(a / b), a != 0); }

double FloatMath::unless_vanished(double value, bool should_be_nonzero) {
  if (value == 0 && should_be_nonzero) degrade(Fidelity::Exceptional);
  return value;
}

}  // namespace sinter::eval
