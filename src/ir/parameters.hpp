// Removes the parameters that say nothing.
#pragma once

#include "ir/edges.hpp"
#include "ir/module.hpp"

namespace sinter::ir {

/// For a merge, a case or a continuing region whose jumps are all in `edges`: replaces each
/// parameter that only ever takes one value, or that takes the same as an earlier one. `open` holds
/// the regions around the construct.
void prune_params(Module& module, const Edges& edges, RegionId label, const IdSet<RegionId>& open);

/// Replaces the parameters of a loop's body that the back edge does not change.
void prune_loop_params(Module& module, RegionId body);

}  // namespace sinter::ir
