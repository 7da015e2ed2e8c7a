#pragma once

#include <optional>

#include "verify/program.hpp"

namespace sinter::device {

/// If `program` has just one tessellation stage, the other. It passes on every varying that the
/// first writes, or reads.
std::optional<Binary> make_tessellation_relay(const Program& program);

}  // namespace sinter::device
