#pragma once

#include "ir/module.hpp"

namespace sinter::preamble {

/// Whether the shader has few scalar registers to spare for the words of a block.
bool is_short_of_registers(const ir::Module& module);

}  // namespace sinter::preamble
