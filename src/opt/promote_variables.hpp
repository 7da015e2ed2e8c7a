#pragma once

#include "ir/module.hpp"

namespace sinter::opt {

/// Turns the local variables that are only loaded and stored into values.
void promote_variables(ir::Module& module);
/// The same, in the functions with these bodies alone.
void promote_variables_in(ir::Module& module, List<ir::RegionId> bodies);

}  // namespace sinter::opt
