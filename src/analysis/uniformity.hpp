#pragma once

#include "ir/module.hpp"

namespace sinter::analysis {

/// The values that are the same in every invocation of a draw or dispatch that computes them:
/// constants, uniform data, and what is made from those alone, even through a branch on them.
IdSet<ir::Value> find_uniform_values(const ir::Module& module);

}  // namespace sinter::analysis
