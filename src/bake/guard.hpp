#pragma once

#include "bake/contents.hpp"
#include "ir/module.hpp"

namespace sinter::bake {

/// Gives each entry point a second copy of its code, with `contents` baked in, which runs if the
/// uniforms hold them. Functions that it calls stay general, so inline and simplify first.
void guard_uniforms(ir::Module& module, const Contents& contents);

}  // namespace sinter::bake
