#include "verify/state_formats.hpp"

#include <algorithm>
#include <sstream>

#include "device/vulkan.hpp"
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

StateFormat parse(const std::string& name) {
  StateFormat format{.texel = {.role = Role::Texels},
                     .is_integer = name.find("INT") != std::string::npos,
                     .is_srgb = name.find("_SRGB") != std::string::npos};
  std::vector<Field>& fields = format.texel.fields;
  std::istringstream layout(name.substr(0, name.find('_')));
  char channel = 0;
  for (int bits = 0; layout >> channel >> bits;) {
    const std::size_t row = std::min<std::size_t>(std::string_view("RGB").find(channel), 3);
    fields.push_back({.bits = static_cast<std::uint8_t>(bits),
                      .encoding = encoding_in(name),
                      .meaning = Meaning::Bulk,
                      .row = static_cast<std::uint8_t>(row),
                      .name = format.texel.add_name(std::string(1, "rgba"[row]))});
  }
  // A packed format is named from its highest bits down.
  if (name.find("_PACK") != std::string::npos) std::ranges::reverse(fields);
  std::uint64_t size = 0;
  for (Field& field : fields) field.first_bit = std::exchange(size, size + field.bits);
  format.texel.stride = size / 8;
  return format;
}

}  // namespace

StateFormat describe_format(std::uint32_t id) {
  for (const std::string& name : state::format_names()) {
    if (state::find_format(name) == id) return parse(name);
  }
  throw Unsupported(concat("cannot describe VkFormat ", id));
}

std::uint32_t plain_view(std::size_t bytes) {
  const std::size_t width = bytes % 4 == 0 ? 4 : bytes % 2 == 0 ? 2 : 1;
  std::string name;
  for (std::size_t i = 0; i < bytes / width; ++i) name += "RGBA"[i] + std::to_string(8 * width);
  return state::find_format(name + "_UINT").value();
}

}  // namespace sinter::device
