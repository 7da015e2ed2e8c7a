#include "tests/blend/bounds.hpp"

namespace sinter::test::blend {

double bound_for(Comparison comparison, Operation operation, const Format& format) {
  if (format.is_integer() || operation == Operation::Logic) return 0;
  // Through a view, sRGB is decoded exactly, which lavapipe does not do.
  if (comparison == Comparison::LoweredWithFixedFunction && format.numeric == Numeric::Srgb)
    return 6;
  if (comparison >= Comparison::FixedFunction) return 3;
  if (operation != Operation::Replace && (format.is_float() || format.bits[0] == 32)) {
    return operation == Operation::Basic ? 2 : 4;
  }
  // Sinter rounds to nearest, while a device may take either neighbour.
  return comparison == Comparison::View ? 0.55 : 1.01;
}

double vertex_bound_for(const Format& format) { return format.numeric == Numeric::Srgb ? 16 : 2.5; }

std::string family_of(const Format& format) {
  if (format.is_integer()) return "integer";
  if (format.is_scaled()) return "scaled";
  if (format.bits[0] == 32) return format.is_float() ? "32-bit float" : "32-bit UNORM, SNORM";
  switch (format.numeric) {
    case Numeric::Unorm: return "UNORM";
    case Numeric::Snorm: return "SNORM";
    case Numeric::Srgb: return "sRGB";
    case Numeric::SharedExponent: return "RGB9E5";
    default: return format.is_signed() ? "half" : "R11G11B10F";
  }
}

double& Tally::largest(Comparison comparison, const std::string& row) {
  constexpr std::array<double, 4> kNone = {-1, -1, -1, -1};
  return errors.try_emplace(row, kNone).first->second[static_cast<int>(comparison)];
}

double& Tally::largest(Comparison comparison, Operation operation, const Format& format) {
  constexpr std::array kOperations = {"replace", "logic op", "blend", "advanced"};
  return largest(comparison, kOperations[static_cast<int>(operation)] + (" " + family_of(format)));
}

}  // namespace sinter::test::blend
