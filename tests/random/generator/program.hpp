// Seeded random compute programs with no undefined behaviour, emitted straight as SPIR-V.
#pragma once

#include <cstdint>
#include <set>
#include <vector>

namespace sinter::random {

using Word = std::uint32_t;
using Words = std::vector<Word>;

/// Names a node of a program's tree by its path from the root.
using Key = std::uint64_t;

enum class Control {
  Structured,
  /// The same, less some or all of its merge instructions.
  Stripped,
  /// Any graph, with plainer code. No cut applies.
  Gotos,
};

/// Determines a program, on every platform. Any set of cuts gives a well-defined program.
struct Recipe {
  std::uint64_t seed = 0;
  std::set<Key> cuts;
  /// The first 8 words are then read as a uniform buffer too, at binding 1.
  bool has_uniforms = false;
  Control control = Control::Structured;
};

/// One workgroup that works on a storage buffer of `kBufferWords` at set 0, binding 0.
struct Program {
  Words spirv;
  /// The start of the buffer. The rest is zero.
  Words input;
  /// Each further cut that would simplify the program, parents before their children.
  std::vector<Key> cut_points;
};

inline constexpr Word kBufferWords = 256;

Program generate(const Recipe& recipe);

}  // namespace sinter::random
