// Seeded values for a plan's resources.
#pragma once

#include <cstdint>

#include "device/layout.hpp"
#include "device/verify/plan.hpp"

namespace sinter::device {

/// Each round tries every kind of value for the parameters once.
inline constexpr std::uint32_t kRunsPerRound = 8;

/// Decides every value of one run.
struct Draw {
  std::uint32_t seed = 0;
  /// Runs differ in the kind of values as well as in the values.
  std::uint32_t run = 0;
  /// Each value but zero gives the same data with every inexact float moved by a few roundings.
  /// Values that are meant to be exact, such as switches and sizes, stay.
  std::uint32_t nudge = 0;
};

Inputs make_inputs(const Plan& plan, const Draw& draw);

}  // namespace sinter::device
