// The code of one random stage.
#pragma once

#include <string>

#include "tests/link/varyings.hpp"

namespace sinter::test::pipelines {

/// What every stage of a pipeline passes on beside its varyings.
struct Extras {
  bool has_point_size = false;
  bool has_payload = false;
};

/// GLSL, to follow a prelude that declares the uniforms `u` and the push constants `p`.
std::string write_stage(Dice& dice, const std::string& stage, const Variables& inputs,
                        const Variables& outputs, Extras extras);

}  // namespace sinter::test::pipelines
