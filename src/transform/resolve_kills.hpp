#pragma once

#include "ir/module.hpp"

namespace sinter::transform {

/// Gives each Kill one of its two possible meanings.
void turn_kills_into_demotes(ir::Module& module);
void turn_kills_into_terminates(ir::Module& module);

}  // namespace sinter::transform
