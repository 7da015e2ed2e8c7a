// Patterns such as "set {set}, binding {binding}", whose gaps stand for the members of a duty.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "ir/duties.hpp"

namespace sinter::ir {

/// Nothing if the duty lacks a member that the pattern needs.
std::optional<std::string> fill_gaps(std::string_view pattern, const Duty& duty);
/// Sets the members for which `fill_gaps` gives `text`, or changes nothing and returns false.
bool read_gaps(std::string_view pattern, std::string_view text, Duty& duty);

}  // namespace sinter::ir
