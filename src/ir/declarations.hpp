// Adds to a module's header, unless it is there already.
#pragma once

#include <string_view>

#include "ir/module.hpp"

namespace sinter::ir {

void require_capability(Module& module, grammar::Capability capability);
void require_extension(Module& module, std::string_view name);

}  // namespace sinter::ir
