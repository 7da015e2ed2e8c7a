#pragma once

#include <string_view>

#include "ir/module.hpp"

namespace sinter::transform {

/// Adds the mode MaximallyReconvergesKHR to every entry point, or removes it. `change` is "add" or
/// "remove".
void set_maximal_reconvergence(ir::Module& module, std::string_view change);

}  // namespace sinter::transform
