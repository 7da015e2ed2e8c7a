// The blend equations and logic ops of the Vulkan specification's chapter "The Framebuffer".
#pragma once

#include <cstdint>

#include "sinter/state.hpp"
#include "tests/blend/model/format.hpp"

namespace sinter::test::blend {

inline constexpr std::uint32_t kFactors = 19;
inline constexpr std::uint32_t kBasicEquations = 5;
inline constexpr std::uint32_t kFirstAdvancedEquation = 1000148000;
inline constexpr std::uint32_t kAdvancedEquations = 46;
inline constexpr std::uint32_t kOverlaps = 3;
inline constexpr std::uint32_t kLogicOps = 16;

struct Operands {
  Colour source;
  Colour second;
  Colour destination;
  Colour constant;
};

struct Blended {
  /// NaN where the specification leaves the result undefined.
  Colour value;
  /// The size of the terms behind each value, to which float rounding is proportional.
  Colour scale;
};

/// Factors are clamped to within `factor_limit` of zero.
Blended blend_basic(const state::Attachment& attachment, const Operands& operands,
                    double factor_limit);

Blended blend_advanced(std::uint32_t equation, const state::ColorOutput& state,
                       const Operands& operands);

std::uint32_t apply_logic_op(std::uint32_t op, std::uint32_t source, std::uint32_t destination);

}  // namespace sinter::test::blend
