#pragma once

#include <cstdint>
#include <vector>

#include "bake/contents.hpp"
#include "ir/module.hpp"

namespace sinter::bake {

/// One scalar of a block, and what it must hold.
struct Probe {
  ir::Value variable;
  std::vector<uint32_t> path;
  ir::Value type;
  uint64_t bits;
};

struct GuardPlan {
  /// Those of one round may be read only once all of the earlier rounds have matched.
  std::vector<std::vector<Probe>> rounds;
  /// What holds once all have.
  Contents contents;
};

/// Chooses which of `given` a guard at the start of the entry point `function` is to compare: none,
/// if it would not pay.
GuardPlan plan_guard(const ir::Module& module, ir::Value function, const Contents& given);

}  // namespace sinter::bake
