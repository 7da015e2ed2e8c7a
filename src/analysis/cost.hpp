// What arithmetic costs a GPU such as RDNA2, in scalar additions. What a load costs depends on the
// choice being made, and is left to the caller.
#pragma once

#include <cstdint>

#include "analysis/lanes.hpp"

namespace sinter::analysis {

/// Of each lane of a Costly op: reciprocals, roots, sines and the like run at a quarter of the
/// rate.
inline constexpr uint32_t kSlowCost = 4;

/// Of computing `lanes` of the result.
uint32_t cost_of(const ir::Module& module, const ir::Inst& inst, LaneMask lanes = kAllLanes);

}  // namespace sinter::analysis
