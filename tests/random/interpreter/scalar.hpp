// The operations that work lane by lane, as the SPIR-V and Vulkan specifications define them.
#pragma once

#include <array>
#include <cstdint>

#include "code.hpp"

namespace sinter::random {

struct Scalar {
  /// Zero-extended.
  Cell cell = {0, true};
  Word width = 32;

  std::uint64_t as_unsigned() const { return cell.bits; }
  std::int64_t as_signed() const;
  double as_real() const;
};

using Scalars = std::array<Scalar, 4>;

Cell integer_cell(std::uint64_t bits, Word width);
Cell real_cell(double value, Word width);

/// `width` is that of the result.
Cell evaluate_core(spv::Op op, Word width, const Scalars& operands);
Cell evaluate_glsl(Word op, Word width, const Scalars& operands);

}  // namespace sinter::random
