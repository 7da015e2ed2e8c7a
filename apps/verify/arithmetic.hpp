// Copies of a shader whose float arithmetic takes other choices that Vulkan allows.
#pragma once

#include <cstdint>

#include "verify/code.hpp"

namespace sinter::device {

enum class Arithmetic {
  /// The shader as it was given.
  Plain,
  /// The driver computes what is written; see `with_pins`. So it does in the next two.
  Pinned,
  /// See `with_rounding`.
  Rounded,
  /// Shows the results that the float contract leaves open; see `with_taint`.
  Tainting,
};

// `dials` is the binding of the `Dial`s.

/// Moves each 32-bit result that looks rounded, and is not `precise`, by a few units in the last
/// place. Exact results stay. Operations take their direction from the bits of `Dial::Rounding`.
Words with_rounding(const Code& code, std::uint32_t dials);

/// Once an invocation has computed with an unset 32-bit float, or made a quotient or a power that
/// Vulkan leaves undefined, every float that it stores to an output or a buffer is NaN. And where
/// a rewrite may turn a NaN into a number, as in `x * 0` or `x - x`, the number is the result.
Words with_taint(const Code& code);

}  // namespace sinter::device
