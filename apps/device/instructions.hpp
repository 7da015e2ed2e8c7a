// Walks a binary without Sinter's reader, so that a fault there cannot hide itself.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <spirv/unified1/spirv.hpp11>

namespace sinter::device {

constexpr std::size_t kHeaderWords = 5;

/// Calls `visit(op, operands)` for each instruction.
template <class Visit>
void for_each_instruction(std::span<const std::uint32_t> spirv, const Visit& visit) {
  for (auto rest = spirv.subspan(kHeaderWords); !rest.empty();) {
    const std::size_t size =
        std::clamp<std::size_t>(rest[0] >> spv::WordCountShift, 1, rest.size());
    visit(spv::Op{rest[0] & spv::OpCodeMask}, rest.subspan(1, size - 1));
    rest = rest.subspan(size);
  }
}

}  // namespace sinter::device
