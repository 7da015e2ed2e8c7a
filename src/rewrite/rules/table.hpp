// The rules as tools/rules/compile_rules.py lays them out. See docs/rules.md for the language.
#pragma once

#include <cstdint>

#include "ir/inst.hpp"

namespace sinter::rewrite::rules {

inline constexpr uint32_t kMaxTerms = 20;
inline constexpr uint32_t kMaxVariables = 12;
inline constexpr uint32_t kMaxNameLength = 39;

/// A kind, width, lane count or column count. From kVariable up it is a variable, which the first
/// matched term that has it fixes.
using Dimension = uint8_t;
inline constexpr Dimension kVariable = 128;

enum class Role : uint8_t {
  Variable,
  Constant,
  Operation,
  PowerOfTwo,
  Unrounded,

  // Literals. The last four follow from the width of their operand.
  Number,
  Identity,
  Width,
  Least,
  Greatest,
  Ones,
};

struct Term {
  Role role;
  /// It must be true in every lane.
  bool is_guard;
  ir::Op op;
  Dimension shape[4];
  uint8_t operand_count;
  /// Earlier terms of the same rule.
  uint8_t operands[3];
  float number;
};

enum class Exactness : uint8_t {
  /// No float arithmetic takes part.
  Bitwise,
  /// Exact unless float controls ask for flushing or a rounding mode.
  Ieee,
  Inexact,
};

/// Its terms are those of the pattern, ending with the root, then those of the guards and result.
struct Rule {
  uint16_t name;
  uint16_t first_term;
  uint8_t matched_count;
  uint8_t term_count;
  uint8_t result;
  Exactness exactness;
  /// Two pairs, each in increasing order.
  Dimension bounds[4];
};

extern const Term kTerms[];
extern const char kNames[][kMaxNameLength + 1];

}  // namespace sinter::rewrite::rules
