#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "ir/module.hpp"

namespace sinter::spirv {

/// How many of `words`, the binary of `module`, a compiler writes only when asked for debug info:
/// source text, lines, debug records and the constants that no code uses. Names are not among them.
size_t debug_size(const ir::Module& module, std::span<const uint32_t> words);

}  // namespace sinter::spirv
