#pragma once

#include <cstdint>
#include <vector>

#include "ir/module.hpp"

namespace sinter::spirv {

/// Legalises the module's exits and indices, and writes it with dense ids.
std::vector<uint32_t> write(ir::Module& module);

}  // namespace sinter::spirv
