// The cost model: which scalars of the draft a stage should load rather than compute.
#pragma once

#include <span>
#include <vector>

#include "preamble/demand.hpp"
#include "preamble/draft.hpp"

namespace sinter::preamble {

struct Offer {
  std::span<const Demand> demands;
  /// The scalars that are twins of something in the stage, so that a load can stand in for them.
  const IdSet<ir::Value>& replaceable;
  /// Those that are in the block already, and how many more fit.
  const IdSet<ir::Value>& stored;
  uint32_t free_words = 0;
};

/// In the order in which the stage needs them. Empty unless they pay for the binding.
std::vector<ir::Value> choose_words(const Draft& draft, const Offer& offer);

}  // namespace sinter::preamble
