#pragma once

#include <span>

#include "ir/module.hpp"
#include "sinter/specialization.hpp"

namespace sinter::opt {

/// Makes ordinary constants of the specialisation constants that `values` name and, if
/// `freeze_rest`, of all the others, and then of whatever depends on those alone.
void specialize(ir::Module& module, std::span<const Specialization> values, bool freeze_rest);

}  // namespace sinter::opt
