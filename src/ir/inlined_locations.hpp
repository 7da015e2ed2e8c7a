#pragma once

#include "ir/module.hpp"

namespace sinter::ir {

/// Says of every debug scope in `region`, a callee's code, that it was inlined at `call`.
void mark_inlined(Module& module, RegionId region, LocationId call);

}  // namespace sinter::ir
