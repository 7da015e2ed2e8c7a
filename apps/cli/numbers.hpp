#pragma once

#include <cerrno>
#include <charconv>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <string>
#include <string_view>

#include "sinter/uniforms.hpp"

namespace sinter::cli {

/// Nothing unless all of `text` is a number that fits. `format` is as for std::from_chars.
template <class Number, class... Format>
std::optional<Number> parse_number(std::string_view text, Format... format) {
  Number number{};
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number, format...);
  return error == std::errc() && stop == end ? std::optional(number) : std::nullopt;
}

#ifndef __cpp_lib_to_chars
/// Before release 20, libc++ has no from_chars for floats.
template <std::same_as<double> Number>
std::optional<Number> parse_number(std::string_view text, std::chars_format format) {
  const bool is_hexadecimal = format == std::chars_format::hex;
  if (text.empty() || text.front() == '+' || text.find_first_of("xX \t\n") != text.npos) {
    return std::nullopt;
  }
  const std::string spelled = (is_hexadecimal ? "0x" : "") + std::string(text);
  char* stop = nullptr;
  errno = 0;
  const double number = std::strtod(spelled.c_str(), &stop);
  const bool fits = errno == 0 || std::fpclassify(number) == FP_SUBNORMAL;
  return fits && *stop == '\0' ? std::optional(number) : std::nullopt;
}

template <std::same_as<double> Number>
std::optional<Number> parse_number(std::string_view text) {
  return parse_number<double>(text, std::chars_format::general);
}
#endif

/// Takes a value as GLSL spells it.
inline std::optional<UniformValue::Number> parse_glsl_number(std::string_view text) {
  if (text == "true" || text == "false") return text == "true";
  if (text.starts_with('+')) text.remove_prefix(1);
  if (text.ends_with('u') || text.ends_with('U')) text.remove_suffix(1);
  if (text.starts_with("0x") || text.starts_with("0X")) {
    return parse_number<std::uint64_t>(text.substr(2), 16);
  }
  if (const auto natural = parse_number<std::uint64_t>(text)) return natural;
  if (const auto negative = parse_number<std::int64_t>(text)) return negative;
  if (const auto real = parse_number<double>(text)) return real;
  if (!text.ends_with('f') && !text.ends_with('F')) return std::nullopt;
  return parse_number<double>(text.substr(0, text.size() - 1));
}

}  // namespace sinter::cli
