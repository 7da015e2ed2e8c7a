#pragma once

#include <string_view>

#include "ir/module.hpp"

namespace sinter::transform {

/// Gives the members of a struct the lowest offsets that a rule of layout allows. `request` is
/// NAME:RULE. Strides, and the layouts of inner structs, stay as they are.
void pack_struct(ir::Module& module, std::string_view request);

}  // namespace sinter::transform
