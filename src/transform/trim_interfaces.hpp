#pragma once

#include "ir/module.hpp"

namespace sinter::transform {

/// Each entry point lists only the variables that it or its callees use. Outputs go too.
void trim_interfaces(ir::Module& module);

}  // namespace sinter::transform
