// Takes each file of a request to its outputs.
#pragma once

#include "glsl/plugin.hpp"
#include "glslc/request.hpp"

namespace sinter::glslc {

/// Prints every message. A file that fails writes nothing, and the others still run. Returns
/// whether all succeeded.
bool build_all(const Request& request, const glsl::Plugin& front_end);

}  // namespace sinter::glslc
