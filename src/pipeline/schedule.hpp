#pragma once

#include <span>
#include <string>

#include "pipeline/runner.hpp"

namespace sinter::pipeline {

/// Runs the passes that the runner's options call for.
void run_schedule(Runner& run);

/// Runs these passes alone. The names are the user's: those of custom passes, or as for PassCall.
void run_named_passes(Module& module, const Options& options, std::span<const std::string> names);

}  // namespace sinter::pipeline
