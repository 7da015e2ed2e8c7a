// Decides whether the two sides of one run agree.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "device/layout.hpp"
#include "verify/arithmetic.hpp"
#include "verify/plan.hpp"

namespace sinter::device {

enum class Side { Before, After };

enum class Precision {
  /// Every bit counts, except that all NaNs are alike.
  Exact,
  Single,
  /// For shaders that compute with 16-bit floats, whatever they store.
  Half,
};

enum class Finding {
  Same,
  Different,
  /// BEFORE wrote nothing, or nothing finite.
  Empty,
  /// BEFORE gave two results for the same inputs.
  Unstable,
  /// The sides differ too widely to pass, but only where rounding or an open result decides.
  IllConditioned,
};

struct RunResult {
  Finding finding = Finding::Empty;
  /// The first place that differs, with both values.
  std::string detail;
  Outputs before;
  Outputs after;

  bool disagrees() const { return finding == Finding::Different || finding == Finding::Unstable; }
};

/// How one execution departs from the run as it was drawn.
struct Variation {
  /// See `Draw::nudge`.
  std::uint32_t nudge = 0;
  Arithmetic arithmetic = Arithmetic::Plain;
  /// See `Dial::Choice`.
  std::uint32_t choice = 0;
};

enum class Depth {
  /// Tries no excuse that needs another pipeline, so a difference is only a suspicion.
  Quick,
  Full,
};

using Execute = std::function<Outputs(Side, Variation)>;

/// `initial` is what the resources hold before a run without a nudge.
RunResult compare_run(const Plan& plan, const Inputs& initial, Precision precision,
                      const Execute& execute, Depth depth = Depth::Full);

/// Whether the two are equal within the fixed tolerance, or BEFORE promises nothing there.
bool agree(const Field& field, std::span<const std::byte> before, std::span<const std::byte> after,
           Precision precision);

}  // namespace sinter::device
