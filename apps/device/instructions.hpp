// Walks and extends a binary without Sinter's reader and writer, so that a fault in those cannot
// hide itself.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <spirv/unified1/spirv.hpp11>
#include <vector>

namespace sinter::device {

constexpr std::size_t kHeaderWords = 5;

using Operands = std::span<const std::uint32_t>;

inline void append(std::vector<std::uint32_t>& section, spv::Op op,
                   const std::vector<std::uint32_t>& operands) {
  const auto size = static_cast<std::uint32_t>(operands.size() + 1);
  section.push_back(size << spv::WordCountShift | static_cast<std::uint32_t>(op));
  section.insert(section.end(), operands.begin(), operands.end());
}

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
