// The code of one random stage.
#pragma once

#include <string>

#include "tests/link/varyings.hpp"

namespace sinter::test::pipelines {

/// GLSL, to follow a prelude that declares the uniforms `u` and the push constants `p`.
std::string write_stage(Dice& dice, const std::string& stage, const Variables& inputs,
                        const Variables& outputs);

}  // namespace sinter::test::pipelines
