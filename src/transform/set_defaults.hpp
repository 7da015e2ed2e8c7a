#pragma once

#include <span>

#include "ir/module.hpp"
#include "sinter/specialization.hpp"

namespace sinter::transform {

/// Gives specialisation constants new defaults, and leaves them specialisable. As in Vulkan, a
/// value for a constant that the module lacks is ignored.
void set_defaults(ir::Module& module, std::span<const Specialization> values);

}  // namespace sinter::transform
