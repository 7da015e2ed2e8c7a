// Specialisation constants as the driver will see them.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "verify/code.hpp"
#include "verify/program.hpp"
#include "verify/specialization.hpp"

namespace sinter::device {

/// Older SPIRV-Headers lack this. Its operands are the component, scope, rows, columns and use.
inline constexpr spv::Op kOpTypeCooperativeMatrix{4456};

/// The modules of each side. The first side is BEFORE.
using Sides = std::vector<std::vector<Binary>>;

/// Makes the given values the defaults, so that reflection has the sizes that follow from them, and
/// marks the constants that shape a cooperative matrix or a cluster as sizes too.
Result<void> set_defaults(Sides& sides, const Frozen& frozen);

/// With every specialisation constant at its default, so that sizes are plain constants.
Words with_plain_constants(std::span<const std::uint32_t> spirv);

}  // namespace sinter::device
