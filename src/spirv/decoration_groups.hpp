#pragma once

#include <span>
#include <vector>

#include "spirv/decoder.hpp"

namespace sinter::spirv {

/// Gives the targets of each OpGroupDecorate and OpGroupMemberDecorate their group's decorations.
/// Appends to `with_ids` those that have id operands.
void apply_decoration_groups(ir::Module& module, Decoder& decoder,
                             std::span<const RawInst> applications,
                             SmallVector<ir::Value>& with_ids);

}  // namespace sinter::spirv
