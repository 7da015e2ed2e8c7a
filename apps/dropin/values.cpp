#include "dropin/values.hpp"

#include <fmt/core.h>

#include <charconv>
#include <cmath>
#include <set>

#include "cli/numbers.hpp"
#include "common/split.hpp"

namespace sinter::dropin {
namespace {

using Value = decltype(Specialization::value);

bool take_prefix(std::string_view& text, std::string_view prefix) {
  const bool has_it = text.starts_with(prefix);
  if (has_it) text.remove_prefix(prefix.size());
  return has_it;
}

bool is_hexadecimal(std::string_view text) {
  return text.starts_with("0x") || text.starts_with("0X");
}

std::optional<Value> parse_value(std::string_view text) {
  if (text == "true" || text == "false") return text == "true";
  const bool is_negative = take_prefix(text, "-");
  if (!is_negative) take_prefix(text, "+");
  const std::optional<std::uint64_t> whole = parse_unsigned(text);
  if (!whole) {
    const std::optional<double> real = parse_float(text);
    return real ? std::optional<Value>(is_negative ? -*real : *real) : std::nullopt;
  }
  // To spirv-opt, 010 is eight for an integer and ten for a float.
  if (text.starts_with('0') && !is_hexadecimal(text) && *whole >= 8) return std::nullopt;
  if (!is_negative) return is_hexadecimal(text) ? Value(Specialization::Bits{*whole}) : *whole;
  if (*whole > std::uint64_t{1} << 63) return -static_cast<double>(*whole);
  return static_cast<std::int64_t>(0 - *whole);
}

Error bad(std::string_view pair, std::string_view problem) {
  return {ErrorKind::InvalidOption, fmt::format("'{}' {}", pair, problem)};
}

}  // namespace

std::optional<std::uint64_t> parse_unsigned(std::string_view text) {
  return is_hexadecimal(text) ? cli::parse_number<std::uint64_t>(text.substr(2), 16)
                              : cli::parse_number<std::uint64_t>(text, 10);
}

std::optional<double> parse_float(std::string_view text) {
  const std::optional<double> number =
      is_hexadecimal(text) ? cli::parse_number<double>(text.substr(2), std::chars_format::hex)
                           : cli::parse_number<double>(text, std::chars_format::general);
  return number && std::isfinite(*number) && !std::signbit(*number) ? number : std::nullopt;
}

Result<std::vector<Specialization>> parse_defaults(std::string_view text) {
  std::vector<Specialization> defaults;
  std::set<std::uint64_t> ids;
  for (const std::string_view pair : split_words(text)) {
    const std::size_t colon = pair.find(':');
    const std::optional<std::uint64_t> id = parse_unsigned(pair.substr(0, colon));
    if (colon == std::string_view::npos || !id || *id > UINT32_MAX) {
      return bad(pair, "is not ID:VALUE");
    }
    const std::optional<Value> value = parse_value(pair.substr(colon + 1));
    if (!value) return bad(pair, "does not end in true, false or a number with no leading zero");
    if (!ids.insert(*id).second) return bad(pair, "repeats an id");
    defaults.push_back({static_cast<std::uint32_t>(*id), *value});
  }
  if (defaults.empty()) return bad(text, "is not ID:VALUE");
  return defaults;
}

}  // namespace sinter::dropin
