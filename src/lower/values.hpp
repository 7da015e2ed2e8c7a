// Blend constants, planes and the like, from wherever the user keeps them.
#pragma once

#include <string_view>

#include "lower/shader.hpp"
#include "sinter/state.hpp"

namespace sinter::lowering {

/// Builds `count` floats of `value`, at most 4, from the one at index `first`, and notes the duty
/// to supply them. `key` is the value's name in JSON.
Term load_value(Shader& shader, const state::Value& value, std::string_view key, uint32_t first,
                uint32_t count);

}  // namespace sinter::lowering
