#pragma once

#include "ir/module.hpp"

namespace sinter::preamble {

/// Gives the Unroll hint to the short loops in which each iteration has uniform work of its own,
/// such as the weight of a tap. Returns whether there are any.
bool ask_to_unroll(ir::Module& module);

}  // namespace sinter::preamble
