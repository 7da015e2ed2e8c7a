// What a program is timed on: data that makes it work, and a launch that is long enough to time.
#pragma once

#include <cstdint>
#include <optional>

#include "verify/runner.hpp"

namespace sinter::device {

/// The probe has run this very launch on this very data, so BEFORE cannot crash or hang on it. The
/// choice rests on counts, not on times, and so repeats.
class Workload {
 public:
  /// The arguments must outlive it. Throws `Unsupported`.
  Workload(const Context& context, const Program& before, const Program& after,
           const VerifyOptions& options);

  const Plan& plan() const { return (large_ ? *large_ : small_).plan; }
  const Draw& draw() const { return draw_; }
  /// The share of BEFORE's instructions that some invocation runs.
  std::uint32_t percent_run() const;

 private:
  bool is_better(const Reach& reach) const;
  void choose_data(Runner& runner);
  void raise_integers(Runner& runner);
  void enlarge(const Context& context);

  /// At verify's size, on which a guess costs little. The edits of `draw_` point into its plan.
  Case small_;
  std::optional<Case> large_;
  /// The instructions that a launch should run.
  double enough_;
  Draw draw_;
  /// Has no blocks until some data is safe.
  Reach reach_;
};

}  // namespace sinter::device
