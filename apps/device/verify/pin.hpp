// A driver may reorder and fuse float arithmetic, and does so differently for each shape of code.
// Two shaders with the same arithmetic then give other bits, unless that is forbidden in both.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace sinter::device {

/// Whether the module itself says what may be reordered, as with `precise` or `invariant`.
bool has_pins(std::span<const std::uint32_t> spirv);

/// Decorates all float arithmetic with NoContraction. `spirv` must be valid, and have no pins.
std::vector<std::uint32_t> with_pins(std::span<const std::uint32_t> spirv);

}  // namespace sinter::device
