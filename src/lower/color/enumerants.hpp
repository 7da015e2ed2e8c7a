// The values of Vulkan's enumerations for blending.
#pragma once

#include <array>
#include <cstdint>

namespace sinter::lowering {

// VkColorComponentFlags.
inline constexpr uint32_t kRgb = 0x7;
inline constexpr uint32_t kAlpha = 0x8;
inline constexpr uint32_t kRgba = kRgb | kAlpha;

// VkBlendOp.
enum : uint32_t {
  kBlendAdd,
  kBlendSubtract,
  kBlendReverseSubtract,
  kBlendMin,
  kBlendMax,
  kBlendOpCount
};
inline constexpr uint32_t kFirstAdvancedOp = 1000148000;
inline constexpr uint32_t kAdvancedOpCount = 46;

inline bool is_advanced(uint32_t blend_op) {
  return blend_op - kFirstAdvancedOp < kAdvancedOpCount;
}

// VkLogicOp. The last eight are the complements of these, in reverse order.
enum : uint32_t {
  kLogicClear,
  kLogicAnd,
  kLogicAndReverse,
  kLogicCopy,
  kLogicAndInverted,
  kLogicNoOp,
  kLogicXor
};
inline constexpr uint32_t kLogicOpCount = 16;

inline constexpr uint32_t kBlendFactorCount = 19;

/// A VkBlendFactor, taken apart.
struct Factor {
  enum class Of : uint8_t { Zero, Source, Destination, Constants, SecondSource, Saturation };

  Of of = Of::Zero;
  bool is_alpha = false;
  bool is_one_minus = false;

  bool operator==(const Factor&) const = default;
};

inline constexpr Factor kZeroFactor = {};
inline constexpr Factor kOneFactor = {.is_one_minus = true};

inline constexpr std::array<Factor, kBlendFactorCount> kFactors = {{
    kZeroFactor,
    kOneFactor,
    {Factor::Of::Source, false, false},
    {Factor::Of::Source, false, true},
    {Factor::Of::Destination, false, false},
    {Factor::Of::Destination, false, true},
    {Factor::Of::Source, true, false},
    {Factor::Of::Source, true, true},
    {Factor::Of::Destination, true, false},
    {Factor::Of::Destination, true, true},
    {Factor::Of::Constants, false, false},
    {Factor::Of::Constants, false, true},
    {Factor::Of::Constants, true, false},
    {Factor::Of::Constants, true, true},
    {Factor::Of::Saturation, false, false},
    {Factor::Of::SecondSource, false, false},
    {Factor::Of::SecondSource, false, true},
    {Factor::Of::SecondSource, true, false},
    {Factor::Of::SecondSource, true, true},
}};

/// What `factor` means in the alpha channel.
constexpr Factor in_alpha(Factor factor) {
  return factor.of == Factor::Of::Saturation ? kOneFactor : factor;
}

}  // namespace sinter::lowering
