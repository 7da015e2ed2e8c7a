#pragma once

#include <string_view>

#include "ir/module.hpp"

namespace sinter::text {

/// Fills an empty module from the form that docs/ir-text.md describes, and verifies it. Throws an
/// InvalidInput failure that gives the line.
void parse(std::string_view text, ir::Module& module);

}  // namespace sinter::text
