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

}  // namespace sinter::analysis
