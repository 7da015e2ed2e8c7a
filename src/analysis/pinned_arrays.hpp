// Which local arrays would stay in memory even if every loop that can be unrolled were.
#pragma once

#include "ir/module.hpp"

namespace sinter::analysis {

/// The local variables that have an index which no unrolling makes constant, or in a kernel an
/// address that escapes. Only a guide: it may miss some.
IdSet<ir::Value> find_pinned_arrays(const ir::Module& module, uint32_t max_passes);

}  // namespace sinter::analysis
