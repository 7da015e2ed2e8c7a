// Flow graphs with no structure: random ones, and regular ones of any size.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "node.hpp"

namespace sinter::random {

/// The successors of each block. Nothing goes to block 0, and the first successor of a block is a
/// later one. A block with none returns.
using Graph = std::vector<Words>;

/// Any block may go to any other within `span` of it.
Graph tangled_graph(Node& node, Word blocks, Word span);

/// Each loop is a run of blocks that is entered at its first and repeated from its last. So the
/// interpreter, which runs the earliest block first, reconverges as early as can be.
Graph graph_of_plain_loops(Node& node, Word blocks);

struct GraphShape {
  std::string_view name;
  Graph (*make)(Word blocks);
};

/// Those on which a structuriser is likely to be slow or to nest too deeply.
std::span<const GraphShape> graph_shapes();

}  // namespace sinter::random
