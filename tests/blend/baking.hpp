#pragma once

#include <string>

#include "sinter/state.hpp"
#include "tests/blend/bounds.hpp"

namespace sinter::test::blend {

/// Lowers `state` into an optimised shader, bakes all that it leaves to run time, and compares the
/// code with that of the same state as fixed. Returns the first difference, or "".
std::string compare_baked(const Module& shader, state::ColorOutput state, Tally& tally);

}  // namespace sinter::test::blend
