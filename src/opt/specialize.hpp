#pragma once

#include <optional>
#include <span>

#include "ir/module.hpp"
#include "ir/types.hpp"
#include "sinter/specialization.hpp"

namespace sinter::opt {

/// The bits of the requested value in a constant of `type`, if it fits.
std::optional<uint64_t> encode_specialization(ir::TypeFacts type, const Specialization& request);

/// Makes ordinary constants of the specialisation constants that `values` name and, if
/// `freeze_rest`, of all the others, and then of whatever depends on those alone.
void specialize(ir::Module& module, std::span<const Specialization> values, bool freeze_rest);

}  // namespace sinter::opt
