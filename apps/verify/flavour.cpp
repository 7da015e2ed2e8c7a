#include "verify/flavour.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <limits>

namespace sinter::device {
namespace {

/// In 32-bit floats, each of these times its reciprocal is not 1.
constexpr std::array kAwkwardDivisors = {41.0, 47.0, 55.0, 61.0, 83.0};
/// By round: one float in this many is replaced.
constexpr std::array<std::uint32_t, 8> kRarity = {2, 4, 1, 8, 2, 3, 16, 2};

double special_float(Seasoning seasoning, std::uint32_t bits, Random& random) {
  const auto [flavour, round, divisor] = seasoning;
  const double sign = random.one_in(4) ? -1 : 1;
  // Its low bits are set, so that what is added to it is seen to be rounded.
  const auto scaled = [&](double low, double high) {
    return sign * std::pow(10, random.between(low, high));
  };
  switch (flavour) {
    case Flavour::Nans: return std::numeric_limits<double>::quiet_NaN();
    case Flavour::Zeros: return sign * 0;
    case Flavour::Ends: return random.one_in(2) ? random.between(0.005, 0.03) : 1;
    case Flavour::Infinities: return sign * std::numeric_limits<double>::infinity();
    case Flavour::Tiny: return bits < 32 ? scaled(-4, -3) : scaled(-40, -6);
    case Flavour::Huge: return bits < 32 ? scaled(2, 4.5) : scaled(7, 38.5);
    case Flavour::Multiples:
      if (divisor != 0) return divisor * (1 + random.below(32));
      return kAwkwardDivisors[round % kAwkwardDivisors.size()] *
             random.pick(std::array{1, 1, 1, 2, 2, 3, 4});
    default: break;
  }
  const auto other = static_cast<std::uint32_t>(Flavour::Nans) + random.below(kFloatFlavours - 1);
  return special_float({static_cast<Flavour>(other), round, divisor}, bits, random);
}

std::optional<double> special_integer(const Seasoning& seasoning, const Field& field,
                                      Random& random) {
  const Flavour flavour = seasoning.flavour;
  const std::uint32_t round = seasoning.round;
  const bool is_bulk = field.meaning == Meaning::Bulk;
  if (flavour == Flavour::Positive && !is_bulk) return 1 + random.below(2 + round % 4 * 4);
  if (flavour == Flavour::PowersOfTwo && !is_bulk) return 1 << random.below(3 + round % 5);
  if (flavour == Flavour::AnyBits && is_bulk && field.bits <= 32) {
    return static_cast<double>(random.next() >> (64 - field.bits));
  }
  // A buffer of words may hold floats.
  if (flavour < Flavour::Nans || !is_bulk || field.bits != 32 || !random.one_in(3)) return {};
  return std::bit_cast<std::uint32_t>(static_cast<float>(special_float(seasoning, 32, random)));
}

}  // namespace

std::string_view describe(Flavour flavour) {
  switch (flavour) {
    case Flavour::Ordinary: return "";
    case Flavour::Positive: return "with positive integers";
    case Flavour::PowersOfTwo: return "with powers of two";
    case Flavour::AnyBits: return "with random bits";
    case Flavour::Nans: return "with NaNs";
    case Flavour::Zeros: return "with zeros";
    case Flavour::Ends: return "with ones and small numbers";
    case Flavour::Infinities: return "with infinities";
    case Flavour::Tiny: return "with tiny numbers";
    case Flavour::Huge: return "with huge numbers";
    case Flavour::Multiples: return "with exact multiples";
    case Flavour::Mixture: break;
  }
  return "with special numbers of each kind";
}

std::optional<double> season(const Seasoning& seasoning, const Field& field, Random& random) {
  const Flavour flavour = seasoning.flavour;
  const std::uint32_t round = seasoning.round;
  // Geometry stays sound, so that something is drawn.
  using enum Meaning;
  const Meaning meaning = field.meaning;
  if (flavour == Flavour::Ordinary ||
      (meaning != Parameter && meaning != Bulk && meaning != Count && meaning != Clock &&
       meaning != Coordinate)) {
    return std::nullopt;
  }
  if (field.is_integer()) return special_integer(seasoning, field, random);
  if (flavour < Flavour::Nans || field.encoding != Encoding::Float ||
      !random.one_in(flavour == Flavour::Ends ? 1 + round % 3 : kRarity[round % kRarity.size()])) {
    return std::nullopt;
  }
  return special_float(seasoning, field.bits, random);
}

}  // namespace sinter::device
