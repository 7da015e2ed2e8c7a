// Questions about types, and the few types that passes make.
#pragma once

#include <bit>
#include <cstdint>
#include <optional>

#include "ir/module.hpp"

namespace sinter::ir {

/// The most lanes of a vector that Sinter looks into. Longer vectors are opaque.
inline constexpr uint32_t kMaxLanes = 4;
inline constexpr uint32_t kMaxTypeDepth = 255;

enum class ScalarKind : uint8_t { None, Bool, Int, Float };

/// Worked out once, when a type is declared.
struct TypeFacts {
  /// `None` unless the type is a scalar or a vector of at most kMaxLanes. Floats that are not IEEE
  /// count as none.
  ScalarKind kind : 2;
  bool is_signed : 1;
  /// Values of it may be constants, undefined, parameters of regions, and taken apart or built. Not
  /// so for handles, logical pointers, runtime arrays, and narrow types that are only for storage.
  bool is_data : 1;
  /// It or a part of it is a pointer or a type that Sinter does not know.
  bool has_opaque_part : 1;
  bool has_volatile_member : 1;
  /// Of a struct, or an array of them: decorated Block, or BufferBlock.
  bool is_block : 1;
  bool is_buffer_block : 1;
  /// 1 for a scalar.
  uint8_t lanes;
  /// In bits; 1 for a boolean.
  uint8_t width;
  uint8_t depth;

  bool is_scalar() const { return lanes == 1; }
  bool is_vector() const { return lanes > 1; }
};

TypeFacts derive_facts(const Module& module, const Inst& type);

inline TypeFacts facts(const Module& module, Value type) {
  return std::bit_cast<TypeFacts>(module[type].link);
}
inline TypeFacts facts_of(const Module& module, Value value) {
  return facts(module, module[value].type);
}

/// A scalar type itself, or the component type of a vector.
inline Value scalar_type(const Module& module, Value type) {
  return module[type].op == Op::TypeVector ? module[type].operand(0) : type;
}

/// What `pointer`, a value, points to. Null if it is not a typed pointer.
inline Value pointee_of(const Module& module, Value pointer) {
  const Inst& type = module[module[pointer].type];
  return type.op == Op::TypePointer ? type.operand(0) : Value();
}

inline bool is_pointer(const Inst& type) {
  return type.op == Op::TypePointer || type.op == Op::TypeUntypedPointerKHR;
}
inline bool is_array(const Inst& type) {
  return type.op == Op::TypeArray || type.op == Op::TypeRuntimeArray;
}
inline bool is_handle(const Inst& type) {
  return type.op == Op::TypeImage || type.op == Op::TypeSampler || type.op == Op::TypeSampledImage;
}

/// The operands of a TypeImage.
struct ImageType {
  const Inst& inst;

  Value texel() const { return inst.operand(0); }
  grammar::Dim dim() const { return grammar::Dim{inst.literal(0)}; }
  bool is_arrayed() const { return inst.literal(2) != 0; }
  bool is_multisampled() const { return inst.literal(3) != 0; }
  bool is_storage() const { return inst.literal(4) == 2; }
  uint32_t format() const { return inst.literal(5); }
};

/// The type at the bottom of any arrays.
inline Value innermost_element(const Module& module, Value type) {
  while (is_array(module[type])) type = module[type].operand(0);
  return type;
}

/// Such a call has a result id in SPIR-V, but nothing may use it.
inline bool is_void_call(const Module& module, const InstSpec& spec) {
  return spec.op == Op::FunctionCall && module[spec.type].op == Op::TypeVoid;
}

/// The number of members, elements, columns or lanes, if that is a known constant.
std::optional<uint32_t> member_count(const Module& module, Value type);
/// Null if `type` is no composite, or is a struct with no such member.
inline Value member_type(const Module& module, Value type, uint64_t index) {
  const Inst& inst = module[type];
  switch (inst.op) {
    case Op::TypeStruct: return index < inst.operand_count ? inst.operand(index) : Value();
    case Op::TypeVector:
    case Op::TypeMatrix:
    case Op::TypeArray:
    case Op::TypeRuntimeArray:
    case Op::TypeCooperativeMatrixKHR:
    case Op::TypeCooperativeMatrixNV:
    case Op::TypeVectorIdEXT:
    case Op::TypeNodePayloadArrayAMDX: return inst.operand(0);
    default: return {};
  }
}

/// The type of the part that an extract's literals, or an access chain's indices, lead to. Null if
/// they cannot. The bounds of arrays are not checked.
Value type_at(const Module& module, Value type, Words path);
Value type_at(const Module& module, Value type, Values indices);
/// Whether each index is a constant that is within the bounds of what it picks from.
bool is_fixed_path(const Module& module, Value type, Values indices);

/// What the last index of an access chain, which has one, picks from.
Value type_before_last_index(const Module& module, const Inst& chain);

Value bool_type(Module& module);
Value int_type(Module& module, uint32_t width, bool is_signed);
/// With one lane, the scalar itself.
Value vector_type(Module& module, Value scalar, uint32_t lanes);
Value pointer_type(Module& module, grammar::StorageClass storage, Value pointee);

}  // namespace sinter::ir
