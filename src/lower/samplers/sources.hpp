// Finds the reads that go through given descriptors.
#pragma once

#include <span>

#include "lower/samplers/steps.hpp"

namespace sinter::lowering {

/// Of a sampled image.
enum class Half : uint8_t { Image, Sampler };

/// Whether `variable` is a descriptor that has that half, or an array of them.
bool has_half(const ir::Module& module, ir::Value variable, Half half);

/// Replaces each read whose `half` comes from the binding of one of `samplers` by what `lower`
/// builds. Refuses any other use that the state could affect.
void replace_image_reads(std::span<Sampler> samplers, Half half,
                         Texel (*lower)(Sampler&, ImageRead));

}  // namespace sinter::lowering
