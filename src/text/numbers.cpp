#include "text/numbers.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <concepts>
#include <cstdlib>

#include "eval/compute.hpp"
#include "eval/environment.hpp"
#include "ir/constants.hpp"

namespace sinter::text {
namespace {

template <class... Format>
std::string to_text(auto number, Format... format) {
  std::array<char, 32> text{};
  return {text.data(),
          std::to_chars(text.data(), text.data() + text.size(), number, format...).ptr};
}

template <class T, class... Format>
std::optional<T> from_text(std::string_view text, Format... format) {
  T number{};
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number, format...);
  return error == std::errc() && stop == end ? std::optional(number) : std::nullopt;
}

#ifdef __cpp_lib_to_chars

template <std::floating_point T>
std::optional<T> real_from_text(std::string_view text) {
  return from_text<T>(text);
}

#else

/// Before release 20, libc++ has no from_chars for floats. The C library's decimal point follows
/// the locale, so it is given whole digits and an exponent.
template <std::floating_point T>
std::optional<T> real_from_text(std::string_view text) {
  const T sign = text.starts_with('-') ? -1 : 1;
  if (sign < 0) text.remove_prefix(1);
  if (text == "inf") return sign * static_cast<T>(INFINITY);
  std::string digits(text.substr(0, text.find_first_of("eE")));
  std::string_view power = digits.size() < text.size() ? text.substr(digits.size() + 1) : "0";
  if (power.starts_with('+') && !power.starts_with("+-")) power.remove_prefix(1);
  const size_t point = std::min(digits.find('.'), digits.size());
  digits.erase(point, 1);
  const std::optional<int32_t> exponent = from_text<int32_t>(power);
  if (!exponent || digits.empty() || digits.find_first_not_of("0123456789") != std::string::npos) {
    return std::nullopt;
  }
  const bool is_zero = digits.find_first_not_of('0') == std::string::npos;
  digits += "e" + to_text(*exponent - static_cast<int64_t>(digits.size() - point));
  const eval::DefaultFloatEnvironment environment;
  const auto value = static_cast<T>(std::same_as<T, float> ? std::strtof(digits.c_str(), nullptr)
                                                           : std::strtod(digits.c_str(), nullptr));
  return std::isinf(value) || (value == 0 && !is_zero) ? std::nullopt : std::optional(sign * value);
}

#endif

uint64_t word_mask(ir::TypeFacts type) { return ir::width_mask(type.width == 64 ? 64 : 32); }

/// The value with the fewest digits that rounds to a half.
double shortest_half(uint64_t bits) {
  const double exact = eval::decode_float(bits, 16);
  for (int digits = 1; digits <= 5 && std::isfinite(exact) && exact != std::trunc(exact);
       ++digits) {
    const double near = *real_from_text<double>(to_text(exact, std::chars_format::general, digits));
    if (eval::fit_float(near, 16) == bits) return near;
  }
  return exact;
}

std::string format_float(auto value, uint64_t bits) {
  if (std::isnan(value)) return hexadecimal(bits);
  const std::string text = to_text(value);
  return text.find_first_of(".en") == std::string::npos ? text + ".0" : text;
}

std::optional<uint64_t> parse_float(uint32_t width, std::string_view text) {
  const std::optional<double> wide = real_from_text<double>(text);
  if (!wide || std::isnan(*wide)) return std::nullopt;
  if (width == 64) return std::bit_cast<uint64_t>(*wide);
  if (width == 16) return eval::fit_float(*wide, 16);
  const std::optional<float> single = real_from_text<float>(text);
  if (!single) return std::nullopt;
  return std::bit_cast<uint32_t>(*single);
}

}  // namespace

std::string hexadecimal(uint64_t bits) { return "0x" + to_text(bits, 16); }

std::optional<uint64_t> parse_unsigned(std::string_view text) {
  return text.starts_with("0x") ? from_text<uint64_t>(text.substr(2), 16)
                                : from_text<uint64_t>(text);
}

std::string format_number(ir::TypeFacts type, uint64_t bits) {
  if (type.is_signed) {
    const int64_t value = ir::sign_extend(bits, type.width);
    return (static_cast<uint64_t>(value) & word_mask(type)) == bits ? to_text(value)
                                                                    : hexadecimal(bits);
  }
  if (bits > ir::width_mask(type.width)) return hexadecimal(bits);
  if (type.kind == ir::ScalarKind::Int) return to_text(bits);
  if (type.width == 16) return format_float(shortest_half(bits), bits);
  if (type.width == 64) return format_float(std::bit_cast<double>(bits), bits);
  return format_float(std::bit_cast<float>(static_cast<uint32_t>(bits)), bits);
}

std::optional<uint64_t> parse_number(ir::TypeFacts type, std::string_view text) {
  const bool is_bits = text.starts_with("0x");
  if (!is_bits && type.kind == ir::ScalarKind::Float) return parse_float(type.width, text);
  if (!is_bits && type.is_signed) {
    const std::optional<int64_t> value = from_text<int64_t>(text);
    if (!value || ir::sign_extend(static_cast<uint64_t>(*value), type.width) != *value) {
      return std::nullopt;
    }
    return static_cast<uint64_t>(*value) & word_mask(type);
  }
  const std::optional<uint64_t> bits = parse_unsigned(text);
  return bits <= (is_bits ? word_mask(type) : ir::width_mask(type.width)) ? bits : std::nullopt;
}

}  // namespace sinter::text
