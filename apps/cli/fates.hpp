#pragma once

#include <string_view>

#include "sinter/link.hpp"

namespace sinter::cli {

/// As the table, the JSON and the report spell it.
inline std::string_view fate_name(Varying::Fate fate) {
  using enum Varying::Fate;
  switch (fate) {
    case Removed: return "removed";
    case Constant: return "constant";
    case MovedToConsumer: return "moved to consumer";
    case MovedToProducer: return "moved to producer";
    case Merged: return "merged";
    case Packed: return "packed";
    case Kept: break;
  }
  return "kept";
}

}  // namespace sinter::cli
