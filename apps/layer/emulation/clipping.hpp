#pragma once

#include "layer/compile.hpp"

namespace sinter::layer {

/// Whether a module has the ClipDistance capability or, like Zink's, a variable of that built-in
/// without it. A member of gl_PerVertex does not count: glslang declares that in every shader.
bool declares_clip_distance(std::span<const std::byte> code);

/// Its entry point is "main".
std::span<const std::uint32_t> empty_fragment_shader();

/// Asks for the job's clip distances, if it has any, to be lowered. Where there is no fragment
/// shader to discard in, one is added after the others. A discard comes too late for early
/// fragment tests, so a shader with those is left to a device that can clip.
void plan_clipping(Job& job, bool device_can_clip);

}  // namespace sinter::layer
