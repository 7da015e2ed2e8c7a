#pragma once

#include <charconv>
#include <optional>
#include <string_view>

namespace sinter::cli {

/// Nothing unless all of `text` is a number that fits. `format` is as for std::from_chars.
template <class Number, class... Format>
std::optional<Number> parse_number(std::string_view text, Format... format) {
  Number number{};
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number, format...);
  return error == std::errc() && stop == end ? std::optional(number) : std::nullopt;
}

}  // namespace sinter::cli
