#pragma once

#include <string>

#include "ir/module.hpp"

namespace sinter::text {

/// The module in the form that docs/ir-text.md describes. To help with debugging, the module need
/// not verify: a value that is defined nowhere is spelt `%?` and its index.
std::string print(const ir::Module& module);

}  // namespace sinter::text
