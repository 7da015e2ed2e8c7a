// The time that a driver takes to make a pipeline.
#pragma once

#include <span>
#include <vector>

#include "device/rig.hpp"
#include "verify/isolate.hpp"

namespace sinter::device {

struct Creation {
  /// One from each round.
  std::vector<VkPipeline> pipelines;
  /// The process's CPU time in the quickest round.
  double seconds = 0;
};

/// Creates each version's pipeline several times, in turn, past the driver's caches. Unless `rig`
/// can only compile, it must be loaded, and `launch` is run: some drivers make their machine code
/// only then, so what the first run takes beyond the second counts too.
std::vector<Creation> time_creation(Rig& rig, std::span<const std::vector<Shader>> versions,
                                    const SpecializationData& constants, const Launch& launch,
                                    const OnStep& report);

}  // namespace sinter::device
