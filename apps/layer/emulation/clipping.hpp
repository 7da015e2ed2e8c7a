#pragma once

#include "layer/compile.hpp"

namespace sinter::layer {

/// Its entry point is "main".
std::span<const std::uint32_t> empty_fragment_shader();

/// For a compute shader that Sinter took from a module whose other entry points clip.
void remove_clip_capability(Words& code);

/// Asks for the job's clip distances, if it has any, to be lowered. Where there is no fragment
/// shader to discard in, one is added after the others. A discard comes too late for early
/// fragment tests, so a shader with those is left to a device that can clip.
void plan_clipping(Job& job, bool device_can_clip);

}  // namespace sinter::layer
