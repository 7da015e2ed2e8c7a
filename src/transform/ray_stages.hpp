#pragma once

#include "grammar/grammar.hpp"

namespace sinter::transform {

inline bool is_ray_stage(grammar::ExecutionModel model) {
  using enum grammar::ExecutionModel;
  return model >= RayGenerationKHR && model <= CallableKHR;
}

}  // namespace sinter::transform
