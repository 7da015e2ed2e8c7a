// What Sinter knows of each instruction: the installed SPIR-V grammar joined with traits.txt.
//
// `Op` is dense and is not the SPIR-V opcode. It covers the core instructions, GLSL.std.450,
// OpenCL.std and the IR's own, so that one switch or table serves them all.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "grammar/enums.hpp"
#include "support/bit_mask.hpp"

namespace sinter::grammar {

enum class Trait : uint32_t {
  /// Depends on its operands alone, so an equal instruction that dominates it can stand in.
  Pure = 1 << 0,
  /// May be undefined behaviour where it did not run before: never speculated.
  Guarded = 1 << 1,
  /// Depends on which other invocations are active: never moved to another region.
  Convergent = 1 << 2,
  Reads = 1 << 3,
  /// Has an effect, so it stays even when its result is unused.
  Writes = 1 << 4,
  Terminator = 1 << 5,
  /// The first two operands may be swapped.
  Commutative = 1 << 6,
  /// Lane i of the result depends only on lane i of each operand.
  Lanewise = 1 << 7,
  /// A constant whose value is known: not a specialisation constant.
  Constant = 1 << 8,
  /// Takes several times as long as an addition.
  Costly = 1 << 15,

  // From the grammar.
  Type = 1 << 9,
  HasType = 1 << 10,
  HasResult = 1 << 11,
  Core = 1 << 12,
  Glsl = 1 << 13,
  OpenCl = 1 << 16,
  /// A type or a constant of any kind.
  Declaration = 1 << 14,
};
using Traits = BitMask<Trait>;
/// Of the ops that SPIR-V spells as an OpExtInst.
inline constexpr Traits kExtended = {Trait::Glsl, Trait::OpenCl};

enum class Count : uint8_t { One, Optional, Many };

struct Operand {
  OperandKind kind;
  Count count;
};

struct OperandRange {
  uint16_t first;
  uint16_t size;
};

struct alignas(32) OpInfo {
  Traits traits;
  /// The opcode, or the number within its extended set.
  uint16_t number;
  uint16_t min_operands;
  /// With up to this many operands, all are ids.
  uint16_t leading_ids;
  /// With up to this many, those that follow the ids are plain numbers.
  uint16_t plain_operands;
  /// Without the result and its type.
  OperandRange operands;
  uint32_t signature;
  uint32_t name;
};

struct Enumerant {
  uint32_t value;
  uint32_t name;
  OperandRange parameters;
};

namespace tables {
struct KindInfo {
  uint32_t name;
  uint16_t first_enumerant;
  uint16_t enumerant_count;
  bool is_mask;
};

/// One spelling of an enumerant or, under the kind `Id`, of an op.
struct Alias {
  uint32_t name;
  OperandKind kind;
  uint32_t value;
};

extern const OpInfo kOps[];
extern const KindInfo kKinds[];
extern const Enumerant kEnumerants[];
extern const Operand kOperands[];
extern const Alias kAliases[];
extern const Op kCoreOps[];
extern const Op kGlslOps[];
extern const Op kOpenClOps[];
extern const uint32_t kAliasesSize, kCoreOpsSize, kGlslOpsSize, kOpenClOpsSize;
extern const char kText[];

inline std::optional<Op> find(const Op* table, uint32_t size, uint32_t number) {
  if (number >= size || table[number] == Op::Replaced) return std::nullopt;
  return table[number];
}
const Enumerant* search(const KindInfo& kind, uint32_t value);
}  // namespace tables

inline const OpInfo& info(Op op) { return tables::kOps[static_cast<uint16_t>(op)]; }
/// Whether `op` has any of `traits`.
inline bool has(Op op, Traits traits) { return info(op).traits.has(traits); }
inline std::string_view name(Op op) { return tables::kText + info(op).name; }
/// See traits.txt. Empty for an op that has none.
inline const char* signature(Op op) { return tables::kText + info(op).signature; }

inline std::span<const Operand> operands(OperandRange range) {
  return {tables::kOperands + range.first, range.size};
}

inline std::optional<Op> core_op(uint32_t opcode) {
  return tables::find(tables::kCoreOps, tables::kCoreOpsSize, opcode);
}
inline std::optional<Op> glsl_op(uint32_t number) {
  return tables::find(tables::kGlslOps, tables::kGlslOpsSize, number);
}
inline std::optional<Op> opencl_op(uint32_t number) {
  return tables::find(tables::kOpenClOps, tables::kOpenClOpsSize, number);
}
std::optional<Op> op_named(std::string_view name);

inline bool is_mask(OperandKind kind) { return tables::kKinds[static_cast<int>(kind)].is_mask; }
std::string_view name(OperandKind kind);
inline std::string_view name(const Enumerant& enumerant) { return tables::kText + enumerant.name; }
/// For a mask, `value` is one bit. Returns null for a value that the grammar lacks.
inline const Enumerant* find_enumerant(OperandKind kind, uint32_t value) {
  const tables::KindInfo& kind_info = tables::kKinds[static_cast<int>(kind)];
  // The common enumerants are numbered from zero with few gaps, so they lie at or just below their
  // own value.
  if (value < kind_info.enumerant_count) {
    const Enumerant* guess = tables::kEnumerants + kind_info.first_enumerant + value;
    if (guess->value == value) return guess;
    if (value > 0 && guess[-1].value == value) return guess - 1;
  }
  return tables::search(kind_info, value);
}
inline bool takes_one_number(const Enumerant& enumerant) {
  const std::span<const Operand> parameters = operands(enumerant.parameters);
  return parameters.size() == 1 && parameters[0].kind == OperandKind::Literal &&
         parameters[0].count == Count::One;
}
std::optional<uint32_t> enumerant_named(OperandKind kind, std::string_view name);

}  // namespace sinter::grammar
