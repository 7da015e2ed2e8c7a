#pragma once

#include "ir/module.hpp"

namespace sinter::opt {

/// Gives the members of local structs, arrays and matrices variables of their own.
void split_variables(ir::Module& module);
/// The same, in the functions with these bodies alone.
void split_variables_in(ir::Module& module, List<ir::RegionId> bodies);

}  // namespace sinter::opt
