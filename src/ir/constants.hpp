// Reading and making constants. Specialisation constants are never known.
//
// Equal constants need not be one Value (a null and a composite of zeros are not), so compare bits.
// Make constants only of types whose facts say `is_data`.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "ir/module.hpp"
#include "ir/types.hpp"

namespace sinter::ir {

/// The bits of each lane, zero-extended. A boolean is 0 or 1.
using LaneBits = std::array<uint64_t, kMaxLanes>;

/// A decorated constant is not known: the one marked WorkgroupSize stands for a built-in.
inline bool is_constant(const Inst& inst) { return inst.has(Trait::Constant) && !inst.decorations; }

inline uint64_t width_mask(uint32_t width) { return ~uint64_t{0} >> (64 - width); }
inline int64_t sign_extend(uint64_t bits, uint32_t width) {
  return static_cast<int64_t>(bits << (64 - width)) >> (64 - width);
}

/// The bits that a scalar constant, or the default of a specialisation constant, is written with.
inline uint64_t spelt_bits(const Inst& inst, uint32_t width) {
  if (inst.literal_count == 0)
    return inst.op == Op::ConstantTrue || inst.op == Op::SpecConstantTrue;
  const uint64_t high = width == 64 ? inst.literal(1) : 0;
  return (high << 32 | inst.literal(0)) & width_mask(width);
}

/// The reverse: the literals of a number. Bits beyond its width are ignored.
InlineVector<uint32_t, 2> spelling_of(TypeFacts type, uint64_t bits);

inline bool is_negative(TypeFacts type, uint64_t bits) {
  return type.is_signed && sign_extend(bits, type.width) < 0;
}

/// The bits of a known scalar.
inline std::optional<uint64_t> known_bits(const Module& module, Value value) {
  const Inst& inst = module[value];
  const TypeFacts type = facts(module, inst.type);
  if (!is_constant(inst) || !type.is_scalar()) return std::nullopt;
  return spelt_bits(inst, type.width);
}
/// The bits of a scalar or vector whose every lane is known.
std::optional<LaneBits> known_lanes(const Module& module, Value value);
/// A known integer scalar.
inline std::optional<uint64_t> known_index(const Module& module, Value value) {
  return facts_of(module, value).kind == ScalarKind::Int ? known_bits(module, value) : std::nullopt;
}

/// Bits beyond the type's width are ignored.
Value make_scalar(Module& module, Value type, uint64_t bits);
/// A scalar or a vector.
Value make_constant(Module& module, Value type, const LaneBits& lanes);
Value make_splat(Module& module, Value type, uint64_t bits);
Value make_bool(Module& module, bool value);
Value make_uint(Module& module, uint32_t value);
Value make_null(Module& module, Value type);
Value make_undef(Module& module, Value type);

}  // namespace sinter::ir
