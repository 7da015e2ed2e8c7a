#pragma once

#include <string>

#include "tests/support/spirv.hpp"

namespace sinter::bench {

/// Lines for what reflection finds in only one of two modules, or "": bindings, the members and
/// offsets of blocks, inputs, outputs and execution modes. Names and order do not count.
std::string compare_interfaces(const test::Words& ours, const test::Words& theirs);

}  // namespace sinter::bench
