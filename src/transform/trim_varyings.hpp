#pragma once

#include "ir/module.hpp"

namespace sinter::transform {

/// These drop the elements or members of an input or an output that come after the last one that is
/// used. Only the first leaves every stage matching its neighbours.
void trim_vertex_inputs(ir::Module& module);
void trim_inputs(ir::Module& module);
void trim_outputs(ir::Module& module);

}  // namespace sinter::transform
