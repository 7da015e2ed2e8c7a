// Values for specialisation constants.
#pragma once

#include <cstdint>
#include <vector>

#include "device/layout.hpp"
#include "device/verify/program.hpp"
#include "sinter/specialization.hpp"

namespace sinter::device {

/// Variant 0 is the defaults, and the others change every constant that sets no size.
inline constexpr std::uint32_t kSpecializations = 4;

/// Constants that must not vary, because AFTER has them frozen.
struct Frozen {
  std::vector<Specialization> values;
  /// Whether the others keep their defaults.
  bool all = false;
};

/// Empty if it would change nothing.
SpecializationData make_specialization(const Program& program, const Frozen& frozen,
                                       std::uint32_t variant);

}  // namespace sinter::device
