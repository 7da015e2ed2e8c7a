#pragma once

#include <vector>

#include "ir/module.hpp"
#include "sinter/uniforms.hpp"

namespace sinter::bake {

/// As the API's `locate_uniforms`.
std::vector<UniformValue> locate(List<const ir::Module*> modules,
                                 std::span<const UniformValue> values, bool ignore_missing);

}  // namespace sinter::bake
