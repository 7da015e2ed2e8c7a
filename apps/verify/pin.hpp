// A driver may reorder and fuse float arithmetic and assume that it meets no NaN, and does so
// differently for each shape of code. That makes equal shaders differ and hides faults in others,
// unless it is forbidden on both sides.
#pragma once

#include <cstdint>

#include "verify/code.hpp"

namespace sinter::device {

/// Whether the module itself says what may be reordered, as with `precise` or `invariant`.
bool has_pins(const Code& code);

/// Whether it has a float minimum, maximum or clamp, whose result for a NaN Vulkan leaves open.
bool has_extremes(const Code& code);

/// Decorates all float arithmetic with NoContraction, and lets `Dial::PassesNans` choose what the
/// extremes do with a NaN, whichever operand it is. `dials` is the binding of the dials.
/// Coordinates are kept finite: Vulkan leaves open what others sample, and lavapipe may crash.
/// With `clear_shared`, shared memory starts as zeros, not as what the last run left.
Words with_pins(const Code& code, std::uint32_t dials, bool clear_shared);

}  // namespace sinter::device
