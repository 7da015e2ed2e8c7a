#pragma once

#include <utility>
#include <vector>

#include "preamble/twins.hpp"

namespace sinter::preamble {

/// The instructions that were changed, as they were.
using Originals = std::vector<std::pair<ir::Value, ir::Inst>>;

/// Rearranges arithmetic so that uniform operands meet each other first. What it makes unused stays
/// until dead code is next removed, and until then `restore` can take it back.
Originals regroup(const Stage& stage, const Twins& twins);
void restore(ir::Module& module, const Originals& originals);

}  // namespace sinter::preamble
