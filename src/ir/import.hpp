// Copies declarations from one module into another.
#pragma once

#include "ir/module.hpp"

namespace sinter::ir {

/// For a constant, an Undef, or a type that holds no pointer and no array of unknown length. The
/// target must have the capabilities that it needs.
Value import_declaration(Module& target, const Module& source, Value original);

/// Copies names, and the decorations that say where data is found.
void import_annotations(Module& target, Value copy, const Module& source, Value original);

}  // namespace sinter::ir
