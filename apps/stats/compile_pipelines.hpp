// The machine code of many pipelines.
#pragma once

#include <span>
#include <vector>

#include "stats/jobs.hpp"
#include "stats/machine.hpp"

namespace sinter::device {

/// For each pipeline, the code of each version.
using CompiledPipelines = PerPipeline<std::vector<MachineCode>>;

/// See `run_jobs`.
Result<CompiledPipelines> compile_pipelines(const Target& target,
                                            std::span<const Versions> pipelines);

}  // namespace sinter::device
