// What clipping and culling share.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>

#include "lower/raster/steps.hpp"
#include "stage/accesses.hpp"

namespace sinter::lowering {

struct DistanceKind {
  grammar::BuiltIn built_in;
  grammar::Capability capability;
  std::string_view name;
  /// The state that carries them as varyings, and the name of those.
  std::string_view key;
  std::string_view varyings;
};
inline constexpr DistanceKind kClip = {grammar::BuiltIn::ClipDistance,
                                       grammar::Capability::ClipDistance, "ClipDistance",
                                       "clipping.asVaryings", "clipDistances"};
inline constexpr DistanceKind kCull = {grammar::BuiltIn::CullDistance,
                                       grammar::Capability::CullDistance, "CullDistance",
                                       "culling.asVaryings", "cullDistances"};

/// An input or output of distances that the code uses.
struct Distances {
  Place place;
  /// From 1 to state::kMaxClipPlanes.
  uint32_t count = 0;
};

inline uint32_t low_bits(size_t count) { return (1U << count) - 1; }
inline bool has_bit(uint32_t mask, uint32_t index) { return (mask >> index & 1) != 0; }

std::optional<Distances> find_distances(const Shader& shader, const DistanceKind& kind,
                                        grammar::StorageClass storage);

/// Removes the variables that are unused and, if that is all of them, the capability. An unused
/// member of a block needs none, and stays so that the blocks of stages still match.
void drop_unused_distances(Shader& shader, const DistanceKind& kind);

/// Makes varyings of the distances that pass between the stages before the rasteriser.
void pass_distances_as_varyings(const Pipeline& pipeline, const DistanceKind& kind);

/// Gives a fragment shader what `distance` builds for each index in `mask`, and 0 for any other.
void replace_distance_reads(Shader& shader, const Distances& read, uint32_t mask,
                            const std::function<Term(const Access&, uint32_t)>& distance);

}  // namespace sinter::lowering
