#include "verify/formats.hpp"

#include <algorithm>
#include <sstream>
#include <utility>

#include "device/registry.hpp"
#include "sinter/state.hpp"
#include "verify/text.hpp"

namespace sinter::device {
namespace {

Encoding encoding_in(const std::string& name) {
  const auto has = [&](const char* part) { return name.find(part) != std::string::npos; };
  if (name.starts_with('E')) return Encoding::Uint;
  if (has("FLOAT")) return Encoding::Float;
  if (has("_UNORM") || has("_SRGB")) return Encoding::Unorm;
  if (has("_SNORM")) return Encoding::Snorm;
  return has("_U") ? Encoding::Uint : Encoding::Int;
}

Format parse_format(std::uint32_t id, const std::string& name) {
  Format format{.format = static_cast<VkFormat>(id),
                .texel = {.role = Role::Texels},
                .is_integer = name.find("INT") != std::string::npos,
                .is_srgb = name.find("_SRGB") != std::string::npos};
  std::vector<Field>& fields = format.texel.fields;
  std::istringstream layout(name.substr(0, name.find('_')));
  char channel = 0;
  for (int bits = 0; layout >> channel >> bits;) {
    const bool is_depth = channel == 'D';
    const std::size_t row =
        is_depth ? 0 : std::min<std::size_t>(std::string_view("RGB").find(channel), 3);
    fields.push_back({.bits = static_cast<std::uint8_t>(bits),
                      .encoding = encoding_in(name),
                      .meaning = Meaning::Bulk,
                      .row = static_cast<std::uint8_t>(row),
                      .name = format.texel.add_name(is_depth ? "" : std::string(1, "rgba"[row]))});
  }
  // A packed format is named from its highest bits down.
  if (name.find("_PACK") != std::string::npos) std::ranges::reverse(fields);
  std::uint64_t size = 0;
  for (Field& field : fields) field.first_bit = std::exchange(size, size + field.bits);
  format.texel.stride = size / 8;
  return format;
}

}  // namespace

Format describe_format(std::uint32_t id) {
  for (const registry::Format& row : registry::kFormats) {
    if (static_cast<std::uint32_t>(row.format) == id)
      return parse_format(id, std::string(row.name));
  }
  for (const std::string& name : state::format_names()) {
    if (state::find_format(name) == id) return parse_format(id, name);
  }
  throw Unsupported(concat("cannot describe VkFormat ", id));
}

Format rgba_format(Encoding encoding, std::uint32_t bits) {
  const char* const integer = encoding == Encoding::Int ? "SINT" : "UINT";
  return describe_format(
      registry::format_with(4, bits, encoding == Encoding::Float ? "SFLOAT" : integer).format);
}

Format declared_format(std::uint32_t image_format) {
  for (const registry::Format& row : registry::kFormats) {
    if (row.image_format == image_format) return describe_format(row.format);
  }
  throw Unsupported(concat("cannot make an image of SPIR-V format ", image_format));
}

Contents texel_contents(const Format& format, std::size_t count) {
  Contents contents = format.texel;
  contents.count = count;
  return contents;
}

}  // namespace sinter::device
