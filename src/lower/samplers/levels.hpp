// Choosing a mipmap level, as "LOD Operation" and "Image Level(s) Selection" in the Vulkan
// specification say.
#pragma once

#include "lower/samplers/steps.hpp"

namespace sinter::lowering {

/// The face of a cube that a direction points at. Each member but `distance` is a unit vector.
struct CubeFace {
  explicit CubeFace(const Term& direction);

  Term normal, across, down;
  /// Along the normal.
  Term distance;
};

/// The level of detail of a sample that is not projective, before any clamp.
Term lod_of(const Sampler& sampler, const ImageRead& read);
Term clamp_lod(const Sampler& sampler, const ImageRead& read, Term lod);
/// Of the image, with a fraction if the sampler mixes two levels.
Term level_for(const Sampler& sampler, const ImageRead& read, const Term& clamped_lod);
/// In floats. That of a cube is of one face.
Term size_of_level(const Sampler& sampler, const ImageRead& read, const Term& level);

}  // namespace sinter::lowering
