// The arithmetic of blending and logic ops, as the "Framebuffer" chapter of Vulkan gives it.
#pragma once

#include <functional>
#include <optional>

#include "lower/formats.hpp"
#include "sinter/state.hpp"

namespace sinter::lowering {

// VkColorComponentFlags.
inline constexpr uint32_t kRgb = 0x7;
inline constexpr uint32_t kAlpha = 0x8;
inline constexpr uint32_t kRgba = kRgb | kAlpha;

// VkBlendFactor, VkBlendOp and VkLogicOp.
inline constexpr uint32_t kBlendFactorCount = 19;
inline constexpr uint32_t kBlendOpCount = 5;
inline constexpr uint32_t kFirstAdvancedOp = 1000148000;
inline constexpr uint32_t kAdvancedOpCount = 46;
inline constexpr uint32_t kLogicOpCount = 16;
inline constexpr uint32_t kLogicOpCopy = 3;
inline constexpr uint32_t kLogicOpNoOp = 5;

inline bool is_advanced(uint32_t blend_op) {
  return blend_op - kFirstAdvancedOp < kAdvancedOpCount;
}

/// Builds a colour on the first call, so that what no result needs is never read.
class LazyTerm {
 public:
  explicit LazyTerm(std::function<Term()> build) : build_(std::move(build)) {}
  Term operator()() const { return term_ ? *term_ : term_.emplace(build_()); }

 private:
  std::function<Term()> build_;
  mutable std::optional<Term> term_;
};

struct BlendInputs {
  Numeric numeric;
  /// If not, the destination's alpha is 1.
  bool has_alpha;
  /// The source as the shader gave it. The next three are within the format's range.
  Term unclamped;
  LazyTerm source;
  LazyTerm second_source;
  LazyTerm constants;
  LazyTerm destination;

  Term destination_alpha() const;
};

/// The channels in which blending leaves the destination as it is, and in which it gives the
/// source.
uint32_t kept_channels(const state::Attachment& attachment);
uint32_t replaced_channels(const state::Attachment& attachment);

/// Lanes outside `channels` hold anything.
Term blend(const BlendInputs& inputs, const state::Attachment& attachment, uint32_t channels,
           bool clamp_factors);
Term blend_advanced(const BlendInputs& inputs, uint32_t blend_op, const state::ColorOutput& state);

/// On codes, of which `full` has every bit set.
Term logic_op(uint32_t op, const LazyTerm& source, const LazyTerm& destination, const Term& full);

}  // namespace sinter::lowering
