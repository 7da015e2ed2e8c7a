#include <algorithm>
#include <numeric>
#include <string>

#include "device/registry.hpp"

namespace sinter::device::registry {

const Format& format_with(std::size_t channels, std::size_t bits, std::string_view kind) {
  std::string name;
  for (const char c : std::string_view("RGBA").substr(0, channels))
    name += c + std::to_string(bits);
  name.append("_").append(kind);
  const auto row = std::ranges::find(kFormats, name, &Format::name);
  if (row != kFormats.end()) return *row;
  throw Unsupported("no format has channels of " + std::to_string(bits) + " bits");
}

const Format& plain_format(std::size_t bytes) {
  const std::size_t width = std::gcd(bytes, sizeof(std::uint32_t));
  return format_with(bytes / width, 8 * width, "UINT");
}

}  // namespace sinter::device::registry
