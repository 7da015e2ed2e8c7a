// The one walk over an instruction's operands in SPIR-V order. The IR keeps ids and literal words
// apart; reading, writing, printing and parsing all use this walk to tell which comes next.
#pragma once

#include <bit>
#include <cstdint>
#include <span>

#include "grammar/grammar.hpp"
#include "support/failure.hpp"

namespace sinter::grammar {

/// Calls `visitor` for each operand of `layout`, and for the parameters that enumerants bring:
///
///     bool has_more(OperandKind)        whether an optional or repeated operand is there
///     void id(), string(), number()     a number is every literal word that is left
///     uint32_t word(OperandKind)        a literal or an enumerant; returns its value
///
/// OpSwitch, OpPhi and OpGroupMemberDecorate, which have pairs, are never instructions of the IR.
template <class Visitor>
[[gnu::always_inline]] inline void walk_layout(std::span<const Operand> layout, Visitor& visitor);

namespace detail {

template <class Visitor>
[[gnu::noinline]] void walk_nested(std::span<const Operand> layout, Visitor& visitor) {
  walk_layout(layout, visitor);
}

template <class Visitor>
[[gnu::always_inline]] inline void walk_parameters(OperandKind kind, uint32_t value,
                                                   Visitor& visitor) {
  if (const Enumerant* enumerant = find_enumerant(kind, value)) {
    if (enumerant->parameters.size != 0) walk_nested(operands(enumerant->parameters), visitor);
  } else if (kind != OperandKind::SourceLanguage) {
    unsupported("unknown ", name(kind), " ", value, ": newer than this build's grammar");
  }
}

template <class Visitor>
[[gnu::always_inline]] inline void walk_operand(OperandKind kind, Visitor& visitor) {
  switch (kind) {
    case OperandKind::Id: return visitor.id();
    case OperandKind::String: return visitor.string();
    case OperandKind::Number: return visitor.number();
    case OperandKind::Pair: unsupported("an instruction with paired operands");
    default: break;
  }
  const uint32_t value = visitor.word(kind);
  if (kind == OperandKind::Literal) return;
  if (!is_mask(kind)) return walk_parameters(kind, value, visitor);
  for (uint32_t bits = value; bits != 0; bits &= bits - 1) {
    walk_parameters(kind, uint32_t{1} << std::countr_zero(bits), visitor);
  }
}

}  // namespace detail

template <class Visitor>
inline void walk_layout(std::span<const Operand> layout, Visitor& visitor) {
  for (const Operand operand : layout) {
    if (operand.count != Count::One && !visitor.has_more(operand.kind)) return;
    do {
      detail::walk_operand(operand.kind, visitor);
    } while (operand.count == Count::Many && visitor.has_more(operand.kind));
  }
}

/// The layout of `op`. An OpSpecConstantOp goes on with the layout of the op that it names.
inline std::span<const Operand> layout_of(Op op) { return operands(info(op).operands); }

}  // namespace sinter::grammar
