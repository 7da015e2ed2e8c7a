// Builds messages. Header-only fmt would double the time that this folder takes to compile.
#pragma once

#include <array>
#include <charconv>
#include <string>
#include <type_traits>

namespace sinter::device {

/// Joins strings and numbers. A float gets the shortest text that tells it from every other.
template <class... Parts>
std::string concat(const Parts&... parts) {
  std::string text;
  const auto append = [&]<class Part>(const Part& part) {
    if constexpr (std::is_arithmetic_v<Part>) {
      std::array<char, 32> digits{};
      text.append(digits.data(), std::to_chars(digits.begin(), digits.end(), part).ptr);
    } else {
      text += part;
    }
  };
  (append(parts), ...);
  return text;
}

}  // namespace sinter::device
