// The file of `--uniforms`.
#pragma once

#include <string_view>
#include <vector>

#include "sinter/result.hpp"
#include "sinter/uniforms.hpp"

namespace sinter::json {

/// Objects and lists within a value become names of their own, such as "lights[1].color".
Result<std::vector<UniformValue>> parse_uniforms(std::string_view text);

}  // namespace sinter::json
