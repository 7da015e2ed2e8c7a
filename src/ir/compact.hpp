#pragma once

#include "ir/module.hpp"

namespace sinter::ir {

/// What is still part of `source`, with new handles, and without whatever passes have removed.
Module compact(const Module& source);

}  // namespace sinter::ir
