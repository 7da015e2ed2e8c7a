#pragma once

#include <string_view>

#include "ir/module.hpp"

namespace sinter::transform {

/// Removes the stores to outputs that the next stage does not read. `live` is LOCATIONS:BUILT_INS,
/// two lists of numbers between commas, for what it does read.
void remove_output_stores(ir::Module& module, std::string_view live);

}  // namespace sinter::transform
