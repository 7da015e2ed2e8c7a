#pragma once

#include "ir/module.hpp"

namespace sinter::transform {

/// Of the capabilities that DXC declares in every module, removes those that nothing uses, with
/// their extensions.
void trim_capabilities(ir::Module& module);

}  // namespace sinter::transform
