// The colour and vertex formats that Sinter can convert.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "stage/term.hpp"

namespace sinter::lowering {

using namespace stage;

/// In the order in which Vulkan numbers the formats of one layout.
enum class Numeric : uint8_t { Unorm, Snorm, Uscaled, Sscaled, Uint, Sint, Srgb, Sfloat, Ufloat };

struct Format {
  /// VkFormat, or from kFirstOwnFormat on, Sinter's own.
  uint32_t id = 0;
  /// As in the format's name, such as "A2B10G10R10".
  std::string_view layout;
  /// A packed layout starts with the highest bits of one word, and any other with the first byte.
  bool is_packed = false;
  Numeric numeric = Numeric::Unorm;

  /// The channels that it has, of R, G, B and A. A shared exponent counts as A.
  uint32_t first = 0;
  uint32_t count = 0;
  /// For each of those, counting from `first`. Offsets are in little-endian bits.
  std::array<uint32_t, 4> bits{};
  std::array<uint32_t, 4> offsets{};

  /// Such as "R8G8B8A8_UNORM".
  std::string name() const;
  /// In bits.
  uint32_t size() const { return bits[0] + bits[1] + bits[2] + bits[3]; }
  bool has_shared_exponent() const { return layout.starts_with('E'); }
  /// VkColorComponentFlags.
  uint32_t channel_mask() const { return has_shared_exponent() ? 7 : ((1U << count) - 1) << first; }

  bool is_integer() const { return numeric == Numeric::Uint || numeric == Numeric::Sint; }
  bool is_float() const { return numeric == Numeric::Sfloat || numeric == Numeric::Ufloat; }
  bool is_scaled() const { return numeric == Numeric::Uscaled || numeric == Numeric::Sscaled; }
  /// Of a format that is not float.
  bool is_signed() const {
    return numeric == Numeric::Snorm || numeric == Numeric::Sscaled || numeric == Numeric::Sint;
  }
  /// What a shader sees.
  Number number() const { return !is_integer() ? kFloat : is_signed() ? kInt : kUint; }
};

/// Above every number that a Vulkan extension can have.
inline constexpr uint32_t kFirstOwnFormat = 0x7F000000;

std::vector<Format> all_formats();
/// Fails, naming `key`, if Sinter does not know it.
Format format_of(uint32_t id, std::string_view key);
Format uint_format_of(uint32_t id, std::string_view key);
/// The same, for one that has room for `format`. If `id` is 0, the one of the same
/// size that has the widest channels.
Format view_of(const Format& format, uint32_t id, std::string_view key);

}  // namespace sinter::lowering
