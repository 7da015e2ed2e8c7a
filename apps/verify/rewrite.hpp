// Copies a module with small changes, and keeps its debug information.
#pragma once

#include <span>

#include "device/instructions.hpp"
#include "verify/code.hpp"

namespace sinter::device {

/// The word of the header that is above every id.
inline constexpr std::size_t kBoundWord = 3;

/// `change(instruction, out)` may alter each instruction, and append others to go in front of it.
template <class Change>
Words rewrite(std::span<const std::uint32_t> spirv, const Code& code, const Change& change) {
  Words out(spirv.begin(), spirv.begin() + kHeaderWords);
  for (const auto section : {code.head(), code.globals(), code.body()}) {
    for (Instruction instruction : section) {
      change(instruction, out);
      Words& operands = instruction.operands;
      if (instruction.id != 0) operands.insert(operands.begin(), instruction.id);
      if (instruction.type != 0) operands.insert(operands.begin(), instruction.type);
      append(out, instruction.op, operands);
    }
  }
  return out;
}

}  // namespace sinter::device
