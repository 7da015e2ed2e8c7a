#include "verify/formats.hpp"

#include <spirv/unified1/spirv.hpp11>

namespace sinter::device {
namespace {

using Declared = spv::ImageFormat;
using enum Encoding;

struct Row {
  spv::ImageFormat declared;
  Format format;
};

constexpr Row kFormats[] = {
    {Declared::Rgba32f, {VK_FORMAT_R32G32B32A32_SFLOAT, Float, {32, 32, 32, 32}}},
    {Declared::Rg32f, {VK_FORMAT_R32G32_SFLOAT, Float, {32, 32}}},
    {Declared::R32f, {VK_FORMAT_R32_SFLOAT, Float, {32}}},
    {Declared::Rgba16f, {VK_FORMAT_R16G16B16A16_SFLOAT, Float, {16, 16, 16, 16}}},
    {Declared::Rg16f, {VK_FORMAT_R16G16_SFLOAT, Float, {16, 16}}},
    {Declared::R16f, {VK_FORMAT_R16_SFLOAT, Float, {16}}},
    {Declared::Rgba16, {VK_FORMAT_R16G16B16A16_UNORM, Unorm, {16, 16, 16, 16}}},
    {Declared::Rg16, {VK_FORMAT_R16G16_UNORM, Unorm, {16, 16}}},
    {Declared::R16, {VK_FORMAT_R16_UNORM, Unorm, {16}}},
    {Declared::Rgba8, {VK_FORMAT_R8G8B8A8_UNORM, Unorm, {8, 8, 8, 8}}},
    {Declared::Rg8, {VK_FORMAT_R8G8_UNORM, Unorm, {8, 8}}},
    {Declared::R8, {VK_FORMAT_R8_UNORM, Unorm, {8}}},
    {Declared::Rgba16Snorm, {VK_FORMAT_R16G16B16A16_SNORM, Snorm, {16, 16, 16, 16}}},
    {Declared::Rg16Snorm, {VK_FORMAT_R16G16_SNORM, Snorm, {16, 16}}},
    {Declared::R16Snorm, {VK_FORMAT_R16_SNORM, Snorm, {16}}},
    {Declared::Rgba8Snorm, {VK_FORMAT_R8G8B8A8_SNORM, Snorm, {8, 8, 8, 8}}},
    {Declared::Rg8Snorm, {VK_FORMAT_R8G8_SNORM, Snorm, {8, 8}}},
    {Declared::R8Snorm, {VK_FORMAT_R8_SNORM, Snorm, {8}}},
    {Declared::Rgba32i, {VK_FORMAT_R32G32B32A32_SINT, Int, {32, 32, 32, 32}}},
    {Declared::Rg32i, {VK_FORMAT_R32G32_SINT, Int, {32, 32}}},
    {Declared::R32i, {VK_FORMAT_R32_SINT, Int, {32}}},
    {Declared::Rgba16i, {VK_FORMAT_R16G16B16A16_SINT, Int, {16, 16, 16, 16}}},
    {Declared::Rg16i, {VK_FORMAT_R16G16_SINT, Int, {16, 16}}},
    {Declared::R16i, {VK_FORMAT_R16_SINT, Int, {16}}},
    {Declared::Rgba8i, {VK_FORMAT_R8G8B8A8_SINT, Int, {8, 8, 8, 8}}},
    {Declared::Rg8i, {VK_FORMAT_R8G8_SINT, Int, {8, 8}}},
    {Declared::R8i, {VK_FORMAT_R8_SINT, Int, {8}}},
    {Declared::Rgba32ui, {VK_FORMAT_R32G32B32A32_UINT, Uint, {32, 32, 32, 32}}},
    {Declared::Rg32ui, {VK_FORMAT_R32G32_UINT, Uint, {32, 32}}},
    {Declared::R32ui, {VK_FORMAT_R32_UINT, Uint, {32}}},
    {Declared::Rgba16ui, {VK_FORMAT_R16G16B16A16_UINT, Uint, {16, 16, 16, 16}}},
    {Declared::Rg16ui, {VK_FORMAT_R16G16_UINT, Uint, {16, 16}}},
    {Declared::R16ui, {VK_FORMAT_R16_UINT, Uint, {16}}},
    {Declared::Rgba8ui, {VK_FORMAT_R8G8B8A8_UINT, Uint, {8, 8, 8, 8}}},
    {Declared::Rg8ui, {VK_FORMAT_R8G8_UINT, Uint, {8, 8}}},
    {Declared::R8ui, {VK_FORMAT_R8_UINT, Uint, {8}}},
    {Declared::R11fG11fB10f, {VK_FORMAT_B10G11R11_UFLOAT_PACK32, Float, {11, 11, 10}}},
    {Declared::Rgb10A2, {VK_FORMAT_A2B10G10R10_UNORM_PACK32, Unorm, {10, 10, 10, 2}}},
    {Declared::Rgb10a2ui, {VK_FORMAT_A2B10G10R10_UINT_PACK32, Uint, {10, 10, 10, 2}}},
    {Declared::R64i, {VK_FORMAT_R64_SINT, Int, {64}}},
    {Declared::R64ui, {VK_FORMAT_R64_UINT, Uint, {64}}},
    {Declared::Unknown, {VK_FORMAT_R64G64B64A64_SFLOAT, Float, {64, 64, 64, 64}}},
    {Declared::Unknown, {VK_FORMAT_R64G64B64A64_SINT, Int, {64, 64, 64, 64}}},
    {Declared::Unknown, {VK_FORMAT_R64G64B64A64_UINT, Uint, {64, 64, 64, 64}}},
};

}  // namespace

Format rgba_format(Encoding encoding, std::uint32_t bits) {
  for (const Row& row : kFormats) {
    if (row.format.encoding == encoding && row.format.bits[3] == bits) return row.format;
  }
  throw Unsupported("no format has channels of " + std::to_string(bits) + " bits");
}

Format declared_format(std::uint32_t image_format) {
  for (const Row& row : kFormats) {
    if (row.declared == static_cast<spv::ImageFormat>(image_format)) return row.format;
  }
  throw Unsupported("cannot make an image of SPIR-V format " + std::to_string(image_format));
}

Contents texel_contents(const Format& format, std::size_t count) {
  Contents contents{.role = Role::Texels, .count = count};
  std::uint64_t first_bit = 0;
  for (std::uint8_t channel = 0; channel < 4 && format.bits[channel] != 0; ++channel) {
    const bool depth = format.format == kDepthFormat.format;
    contents.fields.push_back(
        {.first_bit = first_bit,
         .bits = format.bits[channel],
         .encoding = format.encoding,
         .meaning = Meaning::Bulk,
         .row = channel,
         .name = contents.add_name(depth ? "" : std::string(1, "rgba"[channel]))});
    first_bit += format.bits[channel];
  }
  contents.stride = first_bit / 8;
  return contents;
}

}  // namespace sinter::device
