#pragma once

#include <cstdint>
#include <string_view>

#include "ir/module.hpp"

namespace sinter::transform {

/// Leaves the module with the named entry point alone. Fails, before any change, if it has none.
void select_entry_point(ir::Module& module, std::string_view name, uint32_t execution_model);

}  // namespace sinter::transform
