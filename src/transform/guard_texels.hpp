#pragma once

#include "ir/module.hpp"

namespace sinter::transform {

/// Outside its texel buffer, a read gives zero, and a write or an atomic does nothing.
void guard_texel_buffers(ir::Module& module);
/// The same for images, with their levels, layers and samples.
void guard_images(ir::Module& module);

}  // namespace sinter::transform
