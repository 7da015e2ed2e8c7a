// Has a driver compile many pipelines, in a process of its own.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "stats/machine.hpp"

namespace sinter::device {

struct Target {
  /// An AMD family such as "navi21", which RADV compiles for with no GPU present.
  std::string gpu;
  /// Otherwise, part of the name of a real device.
  std::string device;
  /// For each pipeline that has them.
  Frozen constants;
};

struct CompiledPipelines {
  /// The device's name and its driver's.
  std::string device;
  /// For each pipeline, the code of each version or why there is none.
  std::vector<Result<std::vector<MachineCode>>> pipelines;
};

/// Fails only if there is no such device. A crash or a hang costs just the pipeline that caused it.
/// The caller must have no other threads.
Result<CompiledPipelines> compile_pipelines(const Target& target,
                                            std::span<const Versions> pipelines);

}  // namespace sinter::device
