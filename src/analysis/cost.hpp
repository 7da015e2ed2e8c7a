// What arithmetic costs a GPU, in scalar additions. The figures were tuned on RDNA2. What a load
// costs depends on the choice being made, and is left to the caller.
#pragma once

#include <cstdint>

#include "analysis/lanes.hpp"

namespace sinter::analysis {

/// Of a reciprocal, a root, a sine or the like: each lane of an op that is Costly.
inline constexpr uint32_t kSlowCost = 2;

/// Of computing `lanes` of the result.
uint32_t cost_of(const ir::Module& module, const ir::Inst& inst, LaneMask lanes = kAllLanes);

}  // namespace sinter::analysis
