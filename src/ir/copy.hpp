#pragma once

#include "ir/module.hpp"

namespace sinter::ir {

/// Fills the empty `copy` with what is still part of `source`, leaving behind whatever passes have
/// removed. It only reads `source`, so threads may copy one module at once.
void copy_module(const Module& source, Module& copy);

}  // namespace sinter::ir
