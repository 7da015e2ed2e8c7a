#pragma once

#include <vector>

#include "ir/duties.hpp"
#include "sinter/preamble.hpp"

namespace sinter::preamble {

// Not the Module of the API, whose header is included above.
using ir::Module;

/// All that the application must do for a preamble, in words.
std::vector<ir::Duty> list_duties(const Preamble& preamble, const PreambleOptions& options);

/// Whether the module has such duties already.
bool has_preamble(const ir::Module& module);

}  // namespace sinter::preamble
