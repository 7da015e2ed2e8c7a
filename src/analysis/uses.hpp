#pragma once

#include <cstdint>

#include "ir/walk.hpp"

namespace sinter::analysis {

/// How many operands, in all functions, name each value.
inline IdMap<ir::Value, uint32_t> count_uses(const ir::Module& module) {
  IdMap<ir::Value, uint32_t> uses(module.value_count());
  ir::walk(module, [&](ir::Value /*value*/, const ir::Inst& inst) {
    for (const ir::Value operand : inst.operands()) ++uses[operand];
  });
  return uses;
}

/// The same, for a pass that seldom asks. Its first question must come before any edit.
class UseCounts {
 public:
  explicit UseCounts(const ir::Module& module) : module_(module) {}

  uint32_t& operator[](ir::Value value) {
    if (counts_.empty()) counts_ = count_uses(module_);
    return counts_[value];
  }

 private:
  const ir::Module& module_;
  IdMap<ir::Value, uint32_t> counts_;
};

}  // namespace sinter::analysis
