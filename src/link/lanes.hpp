// What the linker asks of single lanes.
#pragma once

#include <cstdint>
#include <optional>

#include "analysis/liveness.hpp"
#include "analysis/uniformity.hpp"
#include "stage/stage.hpp"

namespace sinter::linker {

using analysis::kAllLanes;
using analysis::Lane;
using analysis::LaneMask;
using stage::Stage;

/// Whether two origins, both in scope at some point, are there known to hold the same bits.
bool are_equal(const ir::Module& module, Lane a, Lane b);

/// The bits of an origin that is computed from constant lanes alone.
std::optional<uint64_t> constant_bits(ir::Module& module, Lane lane);

/// The lanes that may matter to some effect or branch.
class Demand : public analysis::Liveness {
 public:
  explicit Demand(const ir::Module& module);
};

/// The lanes that are equal at every vertex of a primitive, in a vertex or evaluation stage.
class Convergence : public analysis::Uniformity {
 public:
  explicit Convergence(const Stage& stage);
};

}  // namespace sinter::linker
