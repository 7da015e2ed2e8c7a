// Copies of a shader whose float arithmetic takes other choices that Vulkan allows.
#pragma once

#include <cstdint>

#include "verify/code.hpp"

namespace sinter::device {

enum class Arithmetic {
  /// The shader as it was given.
  Plain,
  /// The driver computes what is written; see `with_pins`. So it does in the rest.
  Pinned,
  /// See `with_rounding`.
  Rounded,
  /// Shows the results that the float contract leaves open; see `with_taint`.
  Tainting,
  /// See `with_fixed_derivatives`.
  FixedDerivatives,
};

// `dials` is the binding of the `Dial`s.

/// Moves each 32-bit result that looks rounded, and is not `precise`, by a few units in the last
/// place. Exact results stay. A set bit of `Dial::Choice` rounds the operations that it stands for
/// away from zero, and a clear one towards it.
Words with_rounding(const Code& code, std::uint32_t dials);

/// Once an invocation has computed with an unset 32-bit float, or made a quotient or a power that
/// Vulkan leaves undefined, every float that it stores to an output or a buffer is NaN. And where
/// a rewrite may turn a NaN into a number, as in `x * 0` or `x - x`, the number is the result.
Words with_taint(const Code& code);

/// Interpolating an infinity gives a NaN, which a rewrite may turn back into the infinity by making
/// the varying flat or a uniform. In these copies it arrives so. `side` is Output for the stage
/// before the rasteriser, and Input for the fragment stage.
Words with_interpolated_infinities(const Code& code, spv::StorageClass side);

/// Whether a fragment stage takes derivatives and branches. Not if it discards or asks about helper
/// invocations: a ballot may leave those out, and a fault in their treatment would be excused.
bool may_lose_quads(const Code& code);
/// Where part of a quad has gone another way, each derivative and implicit level of detail is
/// `Dial::Choice`. The device must have ballots in fragment stages.
Words with_fixed_derivatives(const Code& code, std::uint32_t dials);

}  // namespace sinter::device
