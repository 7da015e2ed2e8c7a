#pragma once

#include "ir/module.hpp"

namespace sinter::transform {

/// Spells SPV_AMD_shader_ballot, SPV_AMD_shader_trinary_minmax and SPV_AMD_gcn_shader with
/// instructions that any vendor has. The first of them takes a module to SPIR-V 1.3 at the least.
void replace_amd_extensions(ir::Module& module);

}  // namespace sinter::transform
