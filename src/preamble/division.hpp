#pragma once

#include <array>
#include <utility>
#include <vector>

#include "preamble/twins.hpp"

namespace sinter::preamble {

inline constexpr std::array kIntegerDivisions = {ir::Op::UDiv, ir::Op::UMod, ir::Op::SDiv,
                                                 ir::Op::SMod, ir::Op::SRem};

/// Instructions as they were before they were redefined.
using Originals = std::vector<std::pair<ir::Value, ir::Inst>>;

/// Turns integer divisions by a uniform into products with a reciprocal, which a preamble can
/// compute. Until dead code is next removed, `restore` takes that back.
Originals multiply_for_divisions(ir::Module& module, const Twins& twins);
void restore(ir::Module& module, const Originals& originals);

}  // namespace sinter::preamble
