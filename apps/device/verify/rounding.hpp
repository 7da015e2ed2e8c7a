// Shows what a shader would give if its arithmetic rounded the other way.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace sinter::device {

/// Returns a module in which each 32-bit float result that looks rounded, and each divisor that has
/// no exact reciprocal, is moved by `steps` units in the last place. Exact arithmetic, such as that
/// on small whole numbers, stays exact, and so does whatever is decorated NoContraction.
///
/// `spirv` must be valid.
std::vector<std::uint32_t> bias_rounding(std::span<const std::uint32_t> spirv, int steps);

}  // namespace sinter::device
