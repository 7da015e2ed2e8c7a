// What one stage tells the one before it, in the sets that SPIRV-Tools' callers pass between them.
#pragma once

#include <cstdint>
#include <string>
#include <unordered_set>

#include "sinter/sinter.hpp"

namespace sinter::dropin {

struct LiveInputs {
  std::unordered_set<std::uint32_t>* locations;
  std::unordered_set<std::uint32_t>* built_ins;

  /// Adds those that `module` may read.
  Result<void> add(const Module& module) const;
  /// As the pass dead-outputs takes them.
  std::string text() const;
};

}  // namespace sinter::dropin
