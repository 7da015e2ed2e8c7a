// The two measures of a module's size. Neither counts debug or non-semantic instructions.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace sinter::device {

struct Size {
  /// Those between OpFunction and OpFunctionEnd: parameters, labels and variables too.
  std::size_t instructions = 0;
  /// Of the whole module.
  std::size_t bytes = 0;

  Size& operator+=(const Size& other) {
    instructions += other.instructions;
    bytes += other.bytes;
    return *this;
  }
};

/// `module` must be well formed, and in the machine's byte order.
Size measure(std::span<const std::uint32_t> module);

}  // namespace sinter::device
