// Small pipelines that several of the layer's suites use.
#pragma once

#include "tests/layer/program.hpp"

namespace sinter::test {

/// The vertex shader hands this colour to the fragment shader, beside an output that is not read.
inline constexpr Pixel kTint = {255, 51, 0, 102};
Words tint_vertex();
Words tint_fragment();
VkPipeline tint_pipeline(Program& program);

/// It has the buffer `vec4 data`.
Words compute_shader(const std::string& declarations, const std::string& statements);
/// Runs a compute shader on a buffer that starts as (1, 2, 3, 4).
std::vector<float> compute(Program& program, const Words& code,
                           const VkSpecializationInfo* constants = nullptr);

}  // namespace sinter::test
