#include <algorithm>
#include <map>
#include <stdexcept>
#include <vector>

#include "device/vulkan.hpp"
#include "sinter/state.hpp"
#include "tests/blend/model/format.hpp"

namespace sinter::test::blend {
namespace {

// clang-format off
#define ONE(name) {#name, VK_FORMAT_##name}
#define FIXED(layout, pack)                                                         \
  ONE(layout##_UNORM##pack), ONE(layout##_SNORM##pack), ONE(layout##_USCALED##pack), \
      ONE(layout##_SSCALED##pack), ONE(layout##_UINT##pack), ONE(layout##_SINT##pack)
#define BYTES(layout, pack) FIXED(layout, pack), ONE(layout##_SRGB##pack)
#define SHORTS(layout) FIXED(layout, ), ONE(layout##_SFLOAT)
#define OWN(name) {#name, 0}
#define WORDS(layout) \
  ONE(layout##_UINT), ONE(layout##_SINT), ONE(layout##_SFLOAT), OWN(layout##_UNORM), \
      OWN(layout##_SNORM), OWN(layout##_USCALED), OWN(layout##_SSCALED)

constexpr std::pair<std::string_view, std::uint32_t> kNames[] = {
    ONE(R4G4_UNORM_PACK8), ONE(R4G4B4A4_UNORM_PACK16), ONE(B4G4R4A4_UNORM_PACK16),
    ONE(A4R4G4B4_UNORM_PACK16), ONE(A4B4G4R4_UNORM_PACK16),
    ONE(R5G6B5_UNORM_PACK16), ONE(B5G6R5_UNORM_PACK16),
    ONE(R5G5B5A1_UNORM_PACK16), ONE(B5G5R5A1_UNORM_PACK16), ONE(A1R5G5B5_UNORM_PACK16),
    BYTES(R8, ), BYTES(R8G8, ), BYTES(R8G8B8, ), BYTES(B8G8R8, ), BYTES(R8G8B8A8, ),
    BYTES(B8G8R8A8, ), BYTES(A8B8G8R8, _PACK32),
    FIXED(A2R10G10B10, _PACK32), FIXED(A2B10G10R10, _PACK32),
    SHORTS(R16), SHORTS(R16G16), SHORTS(R16G16B16), SHORTS(R16G16B16A16),
    WORDS(R32), WORDS(R32G32), WORDS(R32G32B32), WORDS(R32G32B32A32),
    ONE(B10G11R11_UFLOAT_PACK32), ONE(E5B9G9R9_UFLOAT_PACK32),
    // Newer than the oldest supported headers.
    {"A1B5G5R5_UNORM_PACK16", 1000470000}, {"A8_UNORM", 1000470001}};
// clang-format on

Numeric parse_numeric(const std::string& name) {
  using enum Numeric;
  if (name.starts_with('E')) return SharedExponent;
  static const std::map<std::string, Numeric> kWords = {
      {"UNORM", Unorm},     {"SNORM", Snorm},     {"SRGB", Srgb},
      {"USCALED", Uscaled}, {"SSCALED", Sscaled}, {"UINT", Uint},
      {"SINT", Sint},       {"SFLOAT", Float},    {"UFLOAT", Float}};
  const std::size_t start = name.find('_') + 1;
  return kWords.at(name.substr(start, name.find('_', start) - start));
}

/// Channels are named from the lowest address up or, if packed, from the highest bit down.
Format parse(const std::string& name) {
  Format format{.name = name, .numeric = parse_numeric(name)};
  std::uint32_t total = 0;
  for (std::size_t at = 0, digits = 0; name[at] != '_'; at += 1 + digits) {
    const std::size_t c = name[at] == 'E' ? kAlpha : std::string_view("RGBA").find(name[at]);
    format.shift[c] = total;
    total += format.bits[c] = std::stoi(name.substr(at + 1), &digits);
  }
  format.bytes = total / 8;
  for (int c = 0; c < 4 && name.find("_PACK") != std::string::npos; ++c) {
    if (format.bits[c] != 0) format.shift[c] = total - format.shift[c] - format.bits[c];
  }
  return format;
}

}  // namespace

std::span<const Format> all_formats() {
  static const std::vector<Format> kFormats = [] {
    std::vector<Format> formats;
    for (const auto& [name, value] : kNames) {
      Format& format = formats.emplace_back(parse(std::string(name)));
      format.is_vulkan = value != 0;
      format.id = format.is_vulkan ? value : state::find_format(name).value();
    }
    return formats;
  }();
  return kFormats;
}

const Format& format_named(std::string_view name) {
  const auto found = std::ranges::find(all_formats(), name, &Format::name);
  if (found == all_formats().end()) throw std::out_of_range("no format " + std::string(name));
  return *found;
}

const Format& format_of(std::uint32_t id) {
  const auto found = std::ranges::find(all_formats(), id, &Format::id);
  if (found == all_formats().end()) throw std::out_of_range("no format " + std::to_string(id));
  return *found;
}

}  // namespace sinter::test::blend
