#pragma once

#include <span>

#include "spirv/flow_graph.hpp"

namespace sinter::spirv {

/// Marks each block whose results or effects may depend on which other invocations run it too.
void mark_convergent_blocks(Decoder& decoder, FlowGraph& graph, std::span<const Body> bodies);

}  // namespace sinter::spirv
