// Finds how often a loop runs, by running the scalar arithmetic that its test depends on.
#pragma once

#include <cstdint>
#include <optional>

#include "ir/module.hpp"

namespace sinter::analysis {

struct TripCount {
  /// A conditional exit from the loop that stands directly in its body or continuing region.
  ir::Value test;
  /// How often control gets past the test. Other exits may end the loop sooner.
  uint32_t passes;
  /// False if the test has a second bound, and so may itself end the loop sooner.
  bool is_exact;
};

std::optional<TripCount> count_trips(const ir::Module& module, const ir::Inst& loop,
                                     uint32_t max_passes);

/// The first construct of a loop's body, if that is a test which the first iteration passes.
ir::Value test_passed_on_entry(const ir::Module& module, const ir::Inst& loop);

}  // namespace sinter::analysis
