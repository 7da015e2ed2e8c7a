// The fields of a texel of each format. They are read off the format's name, which also serves for
// those that pipeline state has beyond Vulkan's.
#pragma once

#include <cstddef>
#include <cstdint>

#include "device/vulkan.hpp"
#include "verify/field.hpp"

namespace sinter::device {

struct Format {
  VkFormat format;
  /// One element. sRGB counts as UNORM, and scaled and shared-exponent formats as integers, since
  /// only the codes matter.
  Contents texel;
  /// Whether a shader sees integers.
  bool is_integer = false;
  bool is_srgb = false;

  Encoding encoding() const { return texel.fields.front().encoding; }
};

inline constexpr VkFormat kDepthFormat = VK_FORMAT_D32_SFLOAT;

/// `id` is `kDepthFormat`, an uncompressed colour format, or one that `state::find_format` gives.
Format describe_format(std::uint32_t id);

/// The format with four channels of this kind.
Format rgba_format(Encoding encoding, std::uint32_t bits = 32);

/// The format that a SPIR-V ImageFormat other than Unknown stands for.
Format declared_format(std::uint32_t image_format);

Contents texel_contents(const Format& format, std::size_t count);

}  // namespace sinter::device
