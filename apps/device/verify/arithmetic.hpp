// Shows what a shader would give if its float arithmetic took the other choices that Vulkan allows.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace sinter::device {

enum class Arithmetic {
  Plain,
  /// The driver may not reorder or fuse anything; see `with_pins`.
  Pinned,
  /// Each result that looks rounded, and each quotient by a divisor with no exact reciprocal, moves
  /// by two units in the last place. Arithmetic on small whole numbers stays exact.
  RoundedOutwards,
  RoundedInwards,
  /// Once an invocation has made an infinity or a NaN, which Vulkan lets a compiler assume away, or
  /// a quotient or power that it leaves undefined, every float that it stores to an output or a
  /// buffer is NaN. So is each value of nothing but floats that is undefined or never set.
  Tainting,
};

/// Only 32-bit operations round otherwise or taint, and not those whose results the module pins
/// down with NoContraction or, for `Tainting`, with SignedZeroInfNanPreserve. `spirv` must be
/// valid.
std::vector<std::uint32_t> with_arithmetic(std::span<const std::uint32_t> spirv,
                                           Arithmetic arithmetic);

}  // namespace sinter::device
