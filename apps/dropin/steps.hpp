#pragma once

#include "dropin/command_line.hpp"
#include "sinter/sinter.hpp"

namespace sinter::dropin {

/// Runs the passes of each step in turn. An error names the flag.
Result<void> run_steps(Module& module, const Request& request);

}  // namespace sinter::dropin
