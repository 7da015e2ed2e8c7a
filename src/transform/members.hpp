#pragma once

#include <cstdint>
#include <span>

#include "ir/module.hpp"

namespace sinter::transform {

/// The new number of a member that is to go.
inline constexpr uint32_t kNoMember = UINT32_MAX;

/// Gives each member of a struct type its new number, along with its names and decorations. Those
/// that stay must keep their order. The caller mends the uses, and declares the type afresh.
void renumber_members(ir::Module& module, ir::Value type, std::span<const uint32_t> numbers);

}  // namespace sinter::transform
