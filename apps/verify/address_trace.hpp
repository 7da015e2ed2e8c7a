// Follows half of an address back to the words of memory that it comes from.
#pragma once

#include <functional>
#include <set>
#include <tuple>
#include <vector>

#include "verify/value_flow.hpp"

namespace sinter::device {

struct CellWord {
  Cell cell;
  std::uint32_t word = 0;

  auto operator<=>(const CellWord&) const = default;
};

struct AddressTrace {
  /// Empty if the address is always null.
  std::vector<CellWord> origins;
  /// Every offset that is added on the way is a multiple of this. Zero if there is none.
  std::uint64_t step = 0;
};

/// Traces one 32-bit word of `value` to words that `accepts`. Throws `Unsupported` if it may come
/// from anywhere else, or once it has used up `budget`.
AddressTrace trace_address(const Code& code, const ValueFlow& flow, Id value, std::uint32_t word,
                           const std::function<bool(CellWord)>& accepts, std::size_t& budget);

}  // namespace sinter::device
