// Numbers as text, without loss. Hexadecimal always gives the bits themselves, so it spells what
// decimal cannot: NaNs, and narrow values whose spare bits are set.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "ir/types.hpp"

namespace sinter::text {

std::string hexadecimal(uint64_t bits);
/// Decimal, or hexadecimal after `0x`.
std::optional<uint64_t> parse_unsigned(std::string_view text);

/// `type` is an integer or float scalar, and `bits` holds its one or two words as SPIR-V has them.
std::string format_number(ir::TypeFacts type, uint64_t bits);
/// Nothing if `text` is no number or is out of range.
std::optional<uint64_t> parse_number(ir::TypeFacts type, std::string_view text);

}  // namespace sinter::text
