#pragma once

#include "ir/module.hpp"

namespace sinter::transform {

/// Of the capabilities that DXC declares in every module, removes those that nothing uses, with
/// their extensions.
void trim_capabilities(ir::Module& module);

/// The same for all that lowering, or the loss of the code that it leaves dead, can make unused. A
/// module that declares none of them is not looked into.
void drop_stale_capabilities(ir::Module& module);
bool has_trimmable_capability(const ir::Module& module);

}  // namespace sinter::transform
