#pragma once

#include "lower/shader.hpp"
#include "sinter/state.hpp"

namespace sinter::lowering {

/// Makes a vertex shader decode these inputs itself.
void lower_vertex_attributes(Shader& shader, std::span<const state::VertexAttribute> attributes);

}  // namespace sinter::lowering
