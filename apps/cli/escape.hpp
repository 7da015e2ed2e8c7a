#pragma once

#include <string>
#include <string_view>

namespace sinter::cli {

/// `text` with its control characters escaped, so that a name from a file or a shader can neither
/// break a line nor drive the terminal.
inline std::string escape_controls(std::string_view text) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string result;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte < 0x20 || byte == 0x7f) {
      result += {'\\', 'x', kDigits[byte >> 4], kDigits[byte & 15]};
    } else {
      result += c;
    }
  }
  return result;
}

}  // namespace sinter::cli
