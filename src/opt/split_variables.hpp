#pragma once

#include "ir/module.hpp"

namespace sinter::opt {

/// Gives the members of local structs, arrays and matrices variables of their own.
void split_variables(ir::Module& module);

}  // namespace sinter::opt
