// An Invariant output must have the same bits as in another shader, which may have no preamble.
#pragma once

#include "ir/module.hpp"

namespace sinter::preamble {

bool has_invariant_output(const ir::Module& module);

/// Every value that such an output may depend on.
IdSet<ir::Value> find_invariant_values(const ir::Module& module);

}  // namespace sinter::preamble
