// Programs that lack merge instructions.
#pragma once

#include "flow_graphs.hpp"
#include "program.hpp"

namespace sinter::random {

/// Each invocation takes a path of its own through `graph`, and leaves a hash of it. Subgroup sums
/// tie that to the order of the blocks, so they need a `graph_of_plain_loops`.
Program program_of(const Graph& graph, Node node, bool has_subgroup_sums = false);

Program random_goto_program(Node node);

/// Drops all the merge instructions of a program, or some.
Program without_merges(Program program, Node node);

}  // namespace sinter::random
