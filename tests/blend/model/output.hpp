// What becomes of a fragment's colours, from the end of its shader to the attachment.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "sinter/state.hpp"
#include "tests/blend/model/equations.hpp"
#include "tests/blend/model/format.hpp"

namespace sinter::test::blend {

inline constexpr std::uint32_t kSlots = state::kMaxAttachments;

/// For each attachment, or null.
using Formats = std::array<const Format*, kSlots>;

Formats formats_of(const state::ColorOutput& state);

/// A shader's outputs, by Location, at Index 0 and at Index 1.
struct Colours {
  std::array<Colour, kSlots> first{};
  std::array<Colour, kSlots> second{};
};

/// The channel that a swizzle gives a component, or -2 for ZERO and -1 for ONE.
int lane_of(const state::Swizzle& swizzle, int component);
/// The component that a channel stores, unless it is padding.
std::optional<int> component_in(const state::Attachment& attachment, int channel);

enum class Coverage { None, Some, All };

/// Applies everything that comes before blending, and says which samples survive.
Coverage prepare(const state::ColorOutput& state, const Formats& formats, Colours& colours);

enum class Operation { Replace, Logic, Basic, Advanced };

Operation operation_of(const state::ColorOutput& state, std::uint32_t slot, const Format& format);

struct Expected {
  /// Before it is rounded to the format.
  Colour value{};
  /// As in `Blended`.
  Colour scale{};
  /// The channels that may hold anything, and those that allow no error, as VkColorComponentFlags.
  std::uint32_t undefined = 0;
  std::uint32_t exact = 0;
};

Expected unchanged(const Format& format, const Texel& destination);

/// What a device reads for each sRGB code, which Vulkan lets it approximate.
using SrgbCurve = std::array<double, 256>;

/// Ways in which a correct shader's operands differ from the exact ones.
struct Inexactness {
  const SrgbCurve* srgb = nullptr;
  /// If not 0, every operand moves by 2^-22 of itself, in directions that this number chooses.
  std::uint32_t nudge = 0;
};

/// What the attachment holds after one fragment.
Expected write(const state::ColorOutput& state, std::uint32_t slot, const Format& format,
               const Colours& colours, const Texel& destination, const Inexactness& inexactness);

}  // namespace sinter::test::blend
