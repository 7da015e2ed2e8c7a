// What the parts of clipping share.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "lower/shader.hpp"

namespace sinter::lowering {

/// A ClipDistance input or output that the code uses.
struct Distances {
  Place place;
  /// From 1 to state::kMaxClipPlanes.
  uint32_t count = 0;
};

std::optional<Distances> find_distances(const Shader& shader, grammar::StorageClass storage);

/// Removes the ClipDistance variables that are unused and, if that is all of them, the capability.
/// An unused member of a block needs none, and stays so that the blocks of stages still match.
void drop_unused_distances(Shader& shader);

/// Makes varyings of the distances that pass between two stages before the rasteriser.
void pass_distances_as_varyings(Shader& producer, Shader& consumer);

/// Discards a fragment if what `is_clipped` builds is true, as though it had never been made.
void discard_clipped(Shader& shader, const std::function<Term()>& is_clipped);

}  // namespace sinter::lowering
