#pragma once

#include "layer/compile.hpp"
#include "layer/emulation/emulation.hpp"

namespace sinter::layer {

/// Its entry point is "main".
std::span<const std::uint32_t> empty_fragment_shader();

/// Whether a module has clip or cull distances that the device `lacks`, and so may not see.
bool has_lacking_distances(const Lowerings& lacks, std::span<const std::byte> code);

/// For a compute shader that Sinter took from a module whose other entry points have those.
void remove_distance_capabilities(const Lowerings& lacks, Words& code);

/// Asks for the job's clip and cull distances, if it has any, to be lowered. Where there is no
/// fragment shader to discard in, one is added after the others. A discard comes too late for early
/// fragment tests, and cannot cull a wireframe, so those are left to a device that has the feature.
void plan_distances(const Emulation& emulation, const VkGraphicsPipelineCreateInfo& info, Job& job);

}  // namespace sinter::layer
