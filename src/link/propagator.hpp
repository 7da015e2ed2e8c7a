// Decides whether the consumer should work out a stored value for itself, and has it do so.
#pragma once

#include <optional>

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
  /// What becomes of a scalar that only ever holds `lane`. Nothing if it must still be passed on.
  std::optional<Fate> fate_of(Lane lane);
  /// A lane that has a fate, as a `type` of the consumer.
  ir::Value compute(ir::Builder& builder, Lane lane, ir::Value type);

 private:
  bool can_move(ir::Value value, int& budget);
  int cost(ir::Value value, LaneMask lanes) const;

  ir::Module& producer_;
  const Stage& consumer_;
  Mover mover_;
};

}  // namespace sinter::linker
