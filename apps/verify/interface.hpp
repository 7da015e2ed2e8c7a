// Mismatched interfaces, which a driver would answer with undefined values rather than an error.
#pragma once

#include <optional>
#include <string>

#include "verify/plan.hpp"
#include "verify/program.hpp"

namespace sinter::device {

/// Describes an input that a stage uses, but that the stage before it does not declare.
std::optional<std::string> find_unfed_input(const Program& program);

/// Describes why `after` could not stand in for `before` in a graphics pipeline. The variables
/// between two of its own stages are free to change.
std::optional<std::string> find_interface_change(const Program& before, const Program& after,
                                                 const Plan& plan = {});

}  // namespace sinter::device
