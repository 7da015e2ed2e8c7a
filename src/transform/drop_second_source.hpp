#pragma once

#include "ir/module.hpp"

namespace sinter::transform {

/// Removes a fragment shader's outputs with Index 1. The module must have one entry point.
void drop_second_source(ir::Module& module);

}  // namespace sinter::transform
