// Uniforms in `sinter stats`, where each of many pipelines may have only some of them.
#pragma once

#include <span>
#include <vector>

#include "sinter/sinter.hpp"
#include "verify/program.hpp"

namespace sinter::cli {

using Binaries = std::span<const device::Binary>;

/// Each value must fit the pipelines that have its uniform, and some must have it.
Result<void> check_uniforms(std::span<const Binaries> pipelines, Options options);

/// As `opt` would leave the stages.
Result<std::vector<device::Binary>> with_uniforms_baked(Binaries stages, Options options);

}  // namespace sinter::cli
