// What lies at a given byte of a uniform buffer or of the push constants.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "ir/module.hpp"

namespace sinter::lowering {

inline constexpr uint32_t kFloatBytes = 4;
inline constexpr uint32_t kVectorBytes = 16;

struct Occupant {
  /// Whether the bytes are exactly a 32-bit float or a raw word, to which `path` then leads.
  bool is_float = false;
  std::vector<uint32_t> path;
};

/// Nothing if a new member of the struct type `block` could have the four bytes at `offset`.
std::optional<Occupant> occupant_of(const ir::Module& module, ir::Value block, uint32_t offset);

}  // namespace sinter::lowering
