// The Vulkan formats that verification uses, with the fields of a texel of each.
#pragma once

#include <array>
#include <cstdint>

#include "device/vulkan.hpp"
#include "verify/field.hpp"

namespace sinter::device {

struct Format {
  VkFormat format;
  Encoding encoding;
  /// Of red, green, blue and alpha, from the lowest bit up. Zero for a channel that is absent.
  std::array<std::uint8_t, 4> bits;
};

inline constexpr Format kDepthFormat = {VK_FORMAT_D32_SFLOAT, Encoding::Float, {32}};

/// The format with four channels of this kind.
Format rgba_format(Encoding encoding, std::uint32_t bits = 32);

/// The format that a SPIR-V ImageFormat other than Unknown stands for.
Format declared_format(std::uint32_t image_format);

Contents texel_contents(const Format& format, std::size_t count);

}  // namespace sinter::device
