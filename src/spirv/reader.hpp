#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "ir/module.hpp"

namespace sinter::spirv {

/// Reads a binary of either byte order into an empty module. Whatever the input, the result is IR
/// that verifies, or a Failure. Code that cannot be reached is left out. Returns the words, in
/// the host's order, or none if they were structurised and so cannot stand in for the output.
std::vector<uint32_t> read(std::span<const std::byte> bytes, ir::Module& module,
                           bool may_structurize = false);

}  // namespace sinter::spirv
