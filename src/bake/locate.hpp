#pragma once

#include "bake/contents.hpp"
#include "ir/module.hpp"
#include "sinter/uniforms.hpp"

namespace sinter::bake {

/// As the API's `locate_uniforms`.
Contents locate(List<const ir::Module*> modules, std::span<const UniformValue> values,
                bool ignore_missing);

}  // namespace sinter::bake
