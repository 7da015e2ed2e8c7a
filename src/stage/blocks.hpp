#pragma once

#include <cstdint>
#include <functional>

#include "stage/ports.hpp"

namespace sinter::stage {

/// Replaces `block`, an input or output that is one struct, by a variable for each member that
/// `is_wanted`. No code may use the others.
void split_block(Stage& stage, const Port& block, const std::function<bool(uint32_t)>& is_wanted);

}  // namespace sinter::stage
