#include "lower/formats.hpp"

#include <bit>
#include <vector>

#include "lower/shader.hpp"

namespace sinter::lowering {
namespace {

using enum Numeric;

template <class... Numerics>
constexpr uint32_t set_of(Numerics... numerics) {
  return (... | (1U << static_cast<uint32_t>(numerics)));
}

constexpr uint32_t kNormalAndScaled = set_of(Unorm, Snorm, Uscaled, Sscaled);
constexpr uint32_t kFixed = kNormalAndScaled | set_of(Uint, Sint);
constexpr uint32_t kOf8 = kFixed | set_of(Srgb);
constexpr uint32_t kOf16 = kFixed | set_of(Sfloat);
constexpr uint32_t kOf32 = set_of(Uint, Sint, Sfloat);
constexpr bool kPacked = true;

/// Formats of one layout, which have consecutive ids.
struct Family {
  std::string_view layout;
  uint32_t first_id;
  uint32_t numerics;
  bool is_packed = false;

  uint32_t size() const { return static_cast<uint32_t>(std::popcount(numerics)); }
};

constexpr auto kFamilies = std::to_array<Family>({
    {"R4G4", 1, set_of(Unorm), kPacked},
    {"R4G4B4A4", 2, set_of(Unorm), kPacked},
    {"B4G4R4A4", 3, set_of(Unorm), kPacked},
    {"R5G6B5", 4, set_of(Unorm), kPacked},
    {"B5G6R5", 5, set_of(Unorm), kPacked},
    {"R5G5B5A1", 6, set_of(Unorm), kPacked},
    {"B5G5R5A1", 7, set_of(Unorm), kPacked},
    {"A1R5G5B5", 8, set_of(Unorm), kPacked},
    {"R8", 9, kOf8},
    {"R8G8", 16, kOf8},
    {"R8G8B8", 23, kOf8},
    {"B8G8R8", 30, kOf8},
    {"R8G8B8A8", 37, kOf8},
    {"B8G8R8A8", 44, kOf8},
    {"A8B8G8R8", 51, kOf8, kPacked},
    {"A2R10G10B10", 58, kFixed, kPacked},
    {"A2B10G10R10", 64, kFixed, kPacked},
    {"R16", 70, kOf16},
    {"R16G16", 77, kOf16},
    {"R16G16B16", 84, kOf16},
    {"R16G16B16A16", 91, kOf16},
    {"R32", 98, kOf32},
    {"R32G32", 101, kOf32},
    {"R32G32B32", 104, kOf32},
    {"R32G32B32A32", 107, kOf32},
    {"B10G11R11", 122, set_of(Ufloat), kPacked},
    {"E5B9G9R9", 123, set_of(Ufloat), kPacked},
    {"A4R4G4B4", 1000340000, set_of(Unorm), kPacked},
    {"A4B4G4R4", 1000340001, set_of(Unorm), kPacked},
    {"A1B5G5R5", 1000470000, set_of(Unorm), kPacked},
    {"A8", 1000470001, set_of(Unorm)},
    {"R32", kFirstOwnFormat, kNormalAndScaled},
    {"R32G32", kFirstOwnFormat + 4, kNormalAndScaled},
    {"R32G32B32", kFirstOwnFormat + 8, kNormalAndScaled},
    {"R32G32B32A32", kFirstOwnFormat + 12, kNormalAndScaled},
});

Format member_of(const Family& family, uint32_t index) {
  uint32_t numerics = family.numerics;
  for (uint32_t i = 0; i < index; ++i) numerics &= numerics - 1;
  Format format{family.first_id + index, family.layout, family.is_packed,
                static_cast<Numeric>(std::countr_zero(numerics))};
  format.first = family.layout.find('R') == std::string_view::npos ? 3 : 0;

  size_t channel = 0;
  for (const char c : family.layout) {
    if (c <= '9') {
      format.bits[channel] = 10 * format.bits[channel] + static_cast<uint32_t>(c - '0');
      continue;
    }
    channel = std::string_view("RGBA").find(c == 'E' ? 'A' : c) - format.first;
    format.offsets[channel] = format.size();
    ++format.count;
  }
  for (uint32_t i = 0; family.is_packed && i < format.count; ++i) {
    format.offsets[i] = format.size() - format.offsets[i] - format.bits[i];
  }
  return format;
}

}  // namespace

std::vector<Format> all_formats() {
  std::vector<Format> formats;
  for (const Family& family : kFamilies) {
    for (uint32_t i = 0; i < family.size(); ++i) formats.push_back(member_of(family, i));
  }
  return formats;
}

std::string Format::name() const {
  constexpr std::array kSuffixes = {"_UNORM", "_SNORM", "_USCALED", "_SSCALED", "_UINT",
                                    "_SINT",  "_SRGB",  "_SFLOAT",  "_UFLOAT"};
  const std::string text = std::string(layout) + kSuffixes[static_cast<size_t>(numeric)];
  return is_packed ? text + "_PACK" + std::to_string(size()) : text;
}

Format format_of(uint32_t id, std::string_view key) {
  for (const Family& family : kFamilies) {
    if (id - family.first_id < family.size()) return member_of(family, id - family.first_id);
  }
  bad_state(key, "VkFormat ", id, " is not a colour format that Sinter can convert");
}

Format uint_format_of(uint32_t id, std::string_view key) {
  const Format format = format_of(id, key);
  if (format.numeric != Uint) bad_state(key, format.name(), " is not a UINT format");
  return format;
}

Format view_of(const Format& format, uint32_t id, std::string_view key) {
  if (id == 0) {
    for (const Format& view : all_formats()) {
      const bool is_plain = view.numeric == Uint && view.layout.starts_with('R');
      if (is_plain && view.size() == format.size()) id = view.id;
    }
  }
  const Format view = uint_format_of(id, key);
  if (view.size() < format.size()) bad_state(key, view.name(), " is smaller than ", format.name());
  return view;
}

}  // namespace sinter::lowering
