// The capabilities and extensions in a module's header. Requiring one twice adds it once.
#pragma once

#include <string_view>

#include "ir/module.hpp"

namespace sinter::ir {

/// Not one that another implies.
bool has_capability(const Module& module, grammar::Capability capability);
/// It must not be one behind a Feature.
void remove_capability(Module& module, grammar::Capability capability);
void require_capability(Module& module, grammar::Capability capability);
void require_extension(Module& module, std::string_view name);

}  // namespace sinter::ir
