#pragma once

#include <string>

#include "sinter/result.hpp"

namespace sinter::device {

/// The values are the exit statuses of `sinter verify`.
enum class Outcome { Same = 0, Error = 1, Different = 2, Inconclusive = 3 };

struct Verdict {
  Outcome outcome;
  /// One line: what was compared, what differs, or why nothing could be decided.
  std::string message;
  /// The keys of the pipeline state that the device could not apply to BEFORE, joined by commas.
  std::string lowered_on_both_sides = {};
};

/// What cannot be handled is inconclusive, and the rest are errors.
Verdict verdict_of(const Error& error);

}  // namespace sinter::device
