// The text that flags carry.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "sinter/result.hpp"
#include "sinter/specialization.hpp"

namespace sinter::dropin {

/// Decimal, or hexadecimal after 0x.
std::optional<std::uint64_t> parse_unsigned(std::string_view text);
std::optional<double> parse_float(std::string_view text);

/// "ID:VALUE ID:VALUE...", where a hexadecimal integer gives the constant's bits.
Result<std::vector<Specialization>> parse_defaults(std::string_view text);

}  // namespace sinter::dropin
