// What it costs to run an instruction where the program did not ask for it.
#pragma once

#include <cstdint>
#include <optional>

#include "analysis/memory.hpp"
#include "ir/module.hpp"

namespace sinter::analysis {

class Speculation {
 public:
  explicit Speculation(const ir::Module& module) : module_(module), memory_(module) {}

  bool is_movable(const ir::Inst& inst) { return memory_.is_function_of_operands(inst); }

  /// As `cost_of`, with a load for nothing. Nothing if running it could be undefined
  /// behaviour, or it cannot move at all.
  std::optional<uint32_t> cost(const ir::Inst& inst);

 private:
  bool is_always_in_bounds(ir::Value pointer) const;

  const ir::Module& module_;
  ConstantMemory memory_;
};

}  // namespace sinter::analysis
