// Take one entry point out of a module that has several.
#pragma once

#include <cstdint>
#include <string_view>

#include "sinter/sinter.hpp"

namespace sinter {

/// Removes every other entry point, with the code, inputs and outputs that only they have, as
/// `link` and `lower` require. `execution_model` is SPIR-V's value. If there is no such entry point
/// the error is `InvalidOption`, and the module is as it was.
Result<void> select_entry_point(Module& module, std::string_view name,
                                std::uint32_t execution_model);

}  // namespace sinter
