// The loops of any flow graph, and an order of its blocks in which only loops go backward.
#pragma once

#include <cstdint>

#include "spirv/flow_graph.hpp"
#include "support/small_vector.hpp"

namespace sinter::spirv {

/// Loops within this many others become part of the one around them.
inline constexpr uint32_t kMaxLoopDepth = 64;

/// A reachable block, and its place among the loops.
struct OrderedBlock {
  Block* block;
  /// The first block of the innermost loop around this one, not counting a loop that it starts.
  Block* enclosing = nullptr;
  bool starts_loop = false;
  /// Whether that loop may begin a trip at other blocks too.
  bool needs_dispatch = false;
  /// Whether a trip of its innermost loop, which needs a dispatch value, may begin here.
  bool is_entry = false;
};
using BlockOrder = SmallVector<OrderedBlock, 512>;

/// The reachable blocks of the current function, in reverse postorder. A loop is a cycle. One with
/// several entries takes in those like it that lie directly within, so an edge enters at most one.
BlockOrder find_loops(FlowGraph& graph);

}  // namespace sinter::spirv
