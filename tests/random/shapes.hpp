// Names the shapes of control flow in a module, from its words alone.
#pragma once

#include <set>
#include <string>

#include "generator/program.hpp"

namespace sinter::random {

/// The blocks must be in structured order.
std::set<std::string> find_shapes(const Words& spirv);

}  // namespace sinter::random
