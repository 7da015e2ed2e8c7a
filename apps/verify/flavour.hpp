// Values that ordinary data lacks, and that rewrites get wrong.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "verify/field.hpp"
#include "verify/random.hpp"

namespace sinter::device {

enum class Flavour : std::uint8_t {
  Ordinary,
  // Integers.
  Positive,
  PowersOfTwo,
  AnyBits,
  // Floats.
  Nans,
  Zeros,
  /// Exactly 1 beside small numbers, where a sum cancels.
  Ends,
  Infinities,
  Tiny,
  Huge,
  Multiples,
  Mixture,
};

inline constexpr std::uint32_t kIntegerFlavours = 3;
inline constexpr std::uint32_t kFloatFlavours = 8;

/// Such as "with NaNs".
std::string_view describe(Flavour flavour);

struct Seasoning {
  Flavour flavour = Flavour::Ordinary;
  /// Each replaces another share of the floats: too many leave no finite result, and too few never
  /// meet.
  std::uint32_t round = 0;
  /// Of which `Multiples` are multiples. Zero for numbers whose reciprocal is awkward.
  double divisor = 0;
};

/// What takes the place of the field's ordinary value, if anything does.
std::optional<double> season(const Seasoning& seasoning, const Field& field, Random& random);

}  // namespace sinter::device
