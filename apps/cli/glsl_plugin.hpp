// Loading glslang takes longer than optimising a typical shader, so it lives in a shared object
// that is opened for the first GLSL input.
#pragma once

#include "glsl/compiler.hpp"

namespace sinter::cli {

/// As `glsl::compile`.
Result<std::vector<std::uint32_t>> compile_glsl(std::string_view source, const std::string& path,
                                                const glsl::Options& options,
                                                std::vector<std::string>* included);

}  // namespace sinter::cli
