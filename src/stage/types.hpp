// The types that are added to a stage.
#pragma once

#include <cstdint>

#include "ir/constants.hpp"
#include "ir/types.hpp"

namespace sinter::stage {

/// A scalar type that belongs to no module.
struct Number {
  ir::ScalarKind kind = ir::ScalarKind::Int;
  uint8_t width = 32;
  bool is_signed = false;

  static Number of(ir::TypeFacts facts) { return {facts.kind, facts.width, facts.is_signed}; }
  bool operator==(const Number&) const = default;
  bool is_float() const { return kind == ir::ScalarKind::Float; }
  Number with_width(uint8_t bits) const { return {kind, bits, is_signed}; }
};

inline constexpr Number kFloat = {ir::ScalarKind::Float};
inline constexpr Number kInt = {.is_signed = true};
inline constexpr Number kUint = {};
inline constexpr Number kBool = {ir::ScalarKind::Bool, 1};

inline ir::Value type_of(ir::Module& module, Number number, uint32_t lanes = 1) {
  const ir::Value scalar = number.is_float()
                               ? module.intern({ir::Op::TypeFloat, {}, {}, {number.width}})
                           : number == kBool ? ir::bool_type(module)
                                             : ir::int_type(module, number.width, number.is_signed);
  return ir::vector_type(module, scalar, lanes);
}

/// With no stride, so not for a buffer.
inline ir::Value array_type(ir::Module& module, ir::Value element, uint32_t length) {
  return module.intern({ir::Op::TypeArray, {}, {element, ir::make_uint(module, length)}});
}

}  // namespace sinter::stage
