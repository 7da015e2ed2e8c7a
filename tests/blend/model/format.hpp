// Formats and their encodings, in double precision. Nothing here is shared with the library: a
// layout is worked out from the format's name, by Vulkan's naming rules.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace sinter::test::blend {

/// The bits of red, green, blue and alpha. A shared exponent takes the place of alpha.
using Texel = std::array<std::uint32_t, 4>;
using Colour = std::array<double, 4>;

inline constexpr int kAlpha = 3;

enum class Numeric { Unorm, Snorm, Srgb, Uscaled, Sscaled, Uint, Sint, Float, SharedExponent };

struct Format {
  std::string name;
  /// The VkFormat or, for the few that Vulkan lacks, the library's value.
  std::uint32_t id = 0;
  bool is_vulkan = true;
  Numeric numeric = Numeric::Unorm;
  std::uint32_t bytes = 0;
  /// Of each channel, counted from the lowest bit of the first byte.
  std::array<std::uint32_t, 4> shift{};
  std::array<std::uint32_t, 4> bits{};

  bool has(int channel) const;
  std::uint32_t mask(int channel) const;
  bool is_integer() const { return numeric == Numeric::Uint || numeric == Numeric::Sint; }
  bool is_scaled() const { return numeric == Numeric::Uscaled || numeric == Numeric::Sscaled; }
  bool is_float() const { return numeric == Numeric::Float || numeric == Numeric::SharedExponent; }
  bool is_normalised() const { return !is_integer() && !is_scaled() && !is_float(); }
  bool is_signed() const;

  /// The ends of a channel's finite range.
  double lowest(int channel) const;
  double highest(int channel) const;
  /// For all but floats: the real number that, rounded, is the code of `value`.
  double unrounded(int channel, double value) const;
  /// For floats: the distance between neighbouring values, around that channel of `colour`.
  double step(int channel, const Colour& colour) const;

  /// Missing channels are (0, 0, 0, 1).
  Colour decode(const Texel& texel) const;
  /// Clamps, and rounds to nearest.
  Texel encode(const Colour& colour) const;

  /// `memory` starts as zeros.
  void pack(const Texel& texel, std::span<std::byte> memory) const;
  Texel unpack(std::span<const std::byte> memory) const;
};

std::span<const Format> all_formats();
/// These throw if there is none.
const Format& format_named(std::string_view name);
const Format& format_of(std::uint32_t id);

}  // namespace sinter::test::blend
