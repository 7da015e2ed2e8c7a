#pragma once

#include <vector>

#include "ir/module.hpp"
#include "sinter/uniforms.hpp"

namespace sinter::bake {

/// As the API's `rank_uniforms`.
std::vector<UniformUse> rank(const ir::Module& module);

}  // namespace sinter::bake
