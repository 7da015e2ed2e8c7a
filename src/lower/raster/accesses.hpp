// Rewrites the uses of an input or output one by one. Unlike a Private copy, that suits outputs
// that invocations share, and inputs that are interpolated at a chosen point.
#pragma once

#include <functional>
#include <vector>

#include "lower/shader.hpp"

namespace sinter::lowering {

/// A load, a store or an interpolation of a part of a variable.
struct Access {
  ir::Op op = ir::Op::Load;
  /// What is stored, or the sample or offset at which to interpolate. Otherwise null.
  ir::Value argument;
  ir::Flags flags;
  /// The indices that lead to the part, that of the vertex included, and its type.
  std::vector<ir::Value> path;
  ir::Value type;

  /// Builds the same access to a part of any variable. Returns what it reads.
  ir::Value repeat(Shader& shader, ir::Value variable, ir::Values indices) const;
  /// The same read of a float scalar or vector, at 32 bits.
  Term read(Shader& shader, const Place& place) const;
};

/// Whether code may reach any of `place`, or an initializer fills it. A block's null initializer
/// does not count, as it says nothing of which members matter.
bool is_accessed(const Shader& shader, const Place& place);

/// Replaces each access to `variable` by what `build` makes, which for a read gives its value.
/// Accesses are first split until they have `depth` indices or reach a scalar or a vector. An
/// initializer counts as a store.
void replace_accesses(Shader& shader, ir::Value variable, size_t depth,
                      const std::function<ir::Value(const Access&)>& build);

/// Gives the shader what `build` makes wherever it reads `place`, a float scalar or vector among
/// the inputs.
void replace_reads(Shader& shader, const Place& place,
                   const std::function<Term(const Access&)>& build);

/// The type of `place`.
ir::Value type_at(const Shader& shader, const Place& place);

}  // namespace sinter::lowering
