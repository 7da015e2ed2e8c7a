#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cli/input.hpp"
#include "sinter/sinter.hpp"

namespace sinter::cli {

struct Culprit {
  /// An index into the modules.
  std::size_t module;
  /// How many steps of the schedule had run. With none, reading and writing alone are at fault.
  std::size_t step;
  std::string pass;
};

/// Optimises one module after another, a pass at a time, until `differs` holds for the result or
/// it cannot be written. Every step that changes something is tried, since a later pass can hide a
/// fault again, and halving the range would then miss the first.
std::optional<Culprit> bisect(std::span<const Words> modules, const Options& options,
                              const std::function<bool(std::span<const Words>)>& differs);

}  // namespace sinter::cli
