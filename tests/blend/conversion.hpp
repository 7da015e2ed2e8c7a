// Sweeps the values of formats through the conversions that Sinter emits. Each function returns the
// first fault, or "".
//
// A format of up to 16 bits gets every value. A larger one gets `count` texels, a multiple of 256,
// which hold every value of each channel that has no more than that, and otherwise edge and random
// values.
#pragma once

#include <cstdint>
#include <string>

#include "tests/blend/application.hpp"
#include "tests/blend/bounds.hpp"

namespace sinter::test::blend {

/// Reads every format that the library names as a vertex attribute.
std::string sweep_vertex_formats(Application& application, std::uint32_t count, Tally& tally);

/// Writes every colour format through an integer view: each value, values in between, and NaN,
/// infinities and others out of range.
std::string sweep_encoding(Application& application, std::uint32_t count, Tally& tally);

/// Reads every colour format back through an integer view, and blends with it.
std::string sweep_decoding(Application& application, std::uint32_t count, Tally& tally);

/// Runs a vertex shader that declares `inputs`, and returns the words of `results[i]`, which are
/// expressions of type uvec4, by vertex and then by i. Each attribute has 16 bytes of each vertex.
Texels fetch(Application& application, const std::vector<state::VertexAttribute>& attributes,
             const std::string& inputs, const std::vector<std::string>& results,
             const device::Bytes& vertices, const FragmentShader& how = {});

}  // namespace sinter::test::blend
