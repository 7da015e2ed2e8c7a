// Blend constants, planes, compare ops and the like, from wherever the user keeps them.
#pragma once

#include <string_view>

#include "lower/setting.hpp"
#include "lower/shader.hpp"
#include "sinter/state.hpp"

namespace sinter::lowering {

/// Builds `count` floats of `value`, at most 4, from the one at index `first`, and notes the duty
/// to supply them. `key` is the value's name in JSON.
Term load_value(Shader& shader, const state::Value& value, std::string_view key, uint32_t first,
                uint32_t count);

inline bool is_fixed(const state::Integer& integer) {
  return integer.from == state::Value::From::Literal;
}
/// Refuses, whatever the shader, an integer that cannot be loaded.
void check_integer(const state::Integer& integer, std::string_view key);
/// Builds `integer`, unless it is fixed, and notes the duty to supply it.
Setting load_integer(Shader& shader, const state::Integer& integer, std::string_view key);

}  // namespace sinter::lowering
