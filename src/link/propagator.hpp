// Decides whether the consumer should work out a stored value for itself, and has it do so.
#pragma once

#include <optional>
#include <vector>

#include "analysis/last_bits.hpp"
#include "link/boundary.hpp"
#include "link/lanes.hpp"
#include "link/mover.hpp"

namespace sinter::linker {

/// Each Lane here is an origin in the producer, and is null if nothing is stored.
class Propagator {
 public:
  Propagator(Boundary& boundary, const PipelineLayout& layout)
      : producer_(boundary.producer.module()),
        consumer_(boundary.consumer),
        mover_(boundary.producer, boundary.consumer, layout) {}

  /// Whether `stored` agrees with `only`, which it sets if that is null.
  bool agree(Lane& only, Lane stored) const;
  /// What becomes of a scalar that only ever holds `lane`, and is read from the variable `input`.
  /// Nothing if it must still be passed on.
  std::optional<Fate> fate_of(Lane lane, ir::Value input);
  /// A lane that has a fate, as a `type` of the consumer.
  ir::Value compute(ir::Builder& builder, Lane lane, ir::Value type);

 private:
  /// Adds the operations of the expression to `parts`.
  bool can_move(ir::Value value, int& budget, std::vector<ir::Value>& parts);
  bool keeps_last_bits(ir::Values parts, ir::Value input);
  int cost(ir::Value value, LaneMask lanes) const;

  ir::Module& producer_;
  const Stage& consumer_;
  Mover mover_;
  /// Found on first use.
  std::optional<analysis::LastBits> producer_bits_;
  std::optional<analysis::LastBits> consumer_bits_;
};

}  // namespace sinter::linker
