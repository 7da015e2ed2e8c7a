// Finds and adds specialisation constants by their ids.
#pragma once

#include <cstdint>
#include <string_view>

#include "stage/stage.hpp"

namespace sinter::stage {

/// The first that has `id`, or null.
ir::Value find_spec_constant(const ir::Module& module, uint32_t id);
/// Declares `spec` with an `id` that must be free. `name` may be empty.
ir::Value add_spec_constant(Stage& stage, const ir::InstSpec& spec, uint32_t id,
                            std::string_view name);

}  // namespace sinter::stage
