#pragma once

#include <cstdint>
#include <optional>

#include "ir/module.hpp"

namespace sinter::opt {

/// A loop's parameter that goes up by one, for as long as it is below `bound`.
struct Counter {
  ir::Value param;
  uint32_t first = 0;
  ir::Value bound;
  bool is_signed = false;
  /// If the bound is known.
  std::optional<uint32_t> last;
};

std::optional<Counter> as_counter(const ir::Module& module, ir::Value value);

}  // namespace sinter::opt
