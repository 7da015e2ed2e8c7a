#pragma once

#include "bake/contents.hpp"
#include "ir/module.hpp"

namespace sinter::bake {

/// Replaces what the module reads of `contents` by constants. Its declarations stay.
void bake_uniforms(ir::Module& module, const Contents& contents);

/// The same in one region, but only for reads whose every index is constant.
void bake_fixed_reads(ir::Module& module, ir::RegionId region, const Contents& contents);

}  // namespace sinter::bake
