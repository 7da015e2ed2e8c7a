#pragma once

#include "layer/compile.hpp"

namespace sinter::layer {

/// Saves a pipeline in a new folder below `settings.dump`, and returns that. If it cannot, it warns
/// and returns an empty path.
std::filesystem::path dump(const Job& job, const Outcome& outcome, const Settings& settings);

}  // namespace sinter::layer
