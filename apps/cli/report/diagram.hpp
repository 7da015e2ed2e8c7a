#pragma once

#include <string>

#include "sinter/link.hpp"

namespace sinter::cli {

/// An svg element: the Locations before and after, with a line from each varying to its new place.
std::string varying_diagram(const LinkedInterface& interface);

}  // namespace sinter::cli
