// Loading glslang takes longer than optimising a typical shader, so it lives in a shared object
// that is opened for the first GLSL input.
#pragma once

#include "glsl/plugin.hpp"

namespace sinter::cli {

Result<const glsl::Plugin*> front_end();

}  // namespace sinter::cli
