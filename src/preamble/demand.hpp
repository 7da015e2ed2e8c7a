#pragma once

#include <vector>

#include "preamble/twins.hpp"

namespace sinter::preamble {

/// A scalar of the draft that is used by code that must stay in the stage.
struct Demand {
  ir::Value twin;
  /// Whether that use is a float addition, into which a GPU can fuse a multiplication.
  bool is_added = false;
};

/// One for each use.
std::vector<Demand> find_demands(const ir::Module& stage, const Twins& twins);

}  // namespace sinter::preamble
