#include "ir/types.hpp"

#include <algorithm>

#include "ir/constants.hpp"
#include "ir/decorations.hpp"
#include "ir/kernels.hpp"
#include "support/failure.hpp"

namespace sinter::ir {
namespace {

TypeFacts scalar_facts(ScalarKind kind, uint32_t width, bool is_data) {
  TypeFacts result{};
  result.kind = kind;
  result.lanes = 1;
  result.width = static_cast<uint8_t>(width);
  result.is_data = is_data;
  return result;
}

TypeFacts opaque_facts(bool is_data) {
  TypeFacts result{};
  result.is_data = is_data;
  result.has_opaque_part = true;
  return result;
}

TypeFacts int_facts(const Module& module, const Inst& type) {
  const uint32_t width = type.literal(0);
  if (width != 8 && width != 16 && width != 32 && width != 64) return opaque_facts(false);
  const bool is_data =
      width >= 32 || module.features.has(width == 8 ? Feature::Int8 : Feature::Int16);
  TypeFacts result = scalar_facts(ScalarKind::Int, width, is_data);
  result.is_signed = type.literal(1) != 0;
  return result;
}

TypeFacts float_facts(const Module& module, const Inst& type) {
  const uint32_t width = type.literal(0);
  const bool has_encoding = type.literal_count > 1;
  if (has_encoding || (width != 16 && width != 32 && width != 64)) return opaque_facts(true);
  return scalar_facts(ScalarKind::Float, width,
                      width >= 32 || module.features.has(Feature::Float16));
}

TypeFacts composite_facts(const Module& module, Values members) {
  TypeFacts result{};
  result.is_data = true;
  for (const Value member : members) {
    // A pointer that is only forward-declared so far is a physical one.
    const bool is_forward = module[member].op == Op::Nop;
    const TypeFacts part = is_forward ? opaque_facts(true) : facts(module, member);
    if (part.depth == kMaxTypeDepth) invalid("types nest more than ", kMaxTypeDepth, " deep");
    result.depth = std::max(result.depth, static_cast<uint8_t>(part.depth + 1));
    result.is_data = result.is_data && part.is_data;
    result.has_opaque_part = result.has_opaque_part || part.has_opaque_part;
    result.has_volatile_member = result.has_volatile_member || part.has_volatile_member;
  }
  return result;
}

}  // namespace

TypeFacts derive_facts(const Module& module, const Inst& type) {
  switch (type.op) {
    case Op::TypeBool: return scalar_facts(ScalarKind::Bool, 1, true);
    case Op::TypeInt: return int_facts(module, type);
    case Op::TypeFloat: return float_facts(module, type);
    case Op::TypeVector: {
      TypeFacts result = facts(module, type.operand(0));
      const uint32_t lanes = type.literal(0);
      if (!result.is_scalar() || lanes < 2 || lanes > kMaxLanes)
        return opaque_facts(result.is_data);
      result.lanes = static_cast<uint8_t>(lanes);
      return result;
    }
    case Op::TypeMatrix:
    case Op::TypeArray:
    case Op::TypeRuntimeArray: {
      TypeFacts result = composite_facts(module, type.operands().first(1));
      result.is_data = result.is_data && type.op != Op::TypeRuntimeArray;
      result.is_block = facts(module, type.operand(0)).is_block;
      result.is_buffer_block = facts(module, type.operand(0)).is_buffer_block;
      return result;
    }
    case Op::TypeStruct: {
      TypeFacts result = composite_facts(module, type.operands());
      for (const Value annotation : module.list(type.decorations)) {
        const grammar::Decoration decoration = decoration_of(module[annotation].spec());
        if (decoration == grammar::Decoration::Volatile) result.has_volatile_member = true;
        if (decoration == grammar::Decoration::Block) result.is_block = true;
        if (decoration == grammar::Decoration::BufferBlock) result.is_buffer_block = true;
      }
      return result;
    }
    case Op::TypePointer:
    case Op::TypeUntypedPointerKHR: return opaque_facts(is_address(module, type));
    case Op::TypeImage:
    case Op::TypeSampler:
    case Op::TypeEvent:
    case Op::TypeDeviceEvent:
    case Op::TypeReserveId:
    case Op::TypeQueue:
    case Op::TypePipe: return opaque_facts(is_kernel(module));
    case Op::TypeCooperativeMatrixKHR:
    case Op::TypeCooperativeMatrixNV:
    case Op::TypeVectorIdEXT: return opaque_facts(facts(module, type.operand(0)).is_data);
    default: return opaque_facts(false);
  }
}

std::optional<uint32_t> member_count(const Module& module, Value type) {
  const Inst& inst = module[type];
  switch (inst.op) {
    case Op::TypeVector:
    case Op::TypeMatrix: return inst.literal(0);
    case Op::TypeStruct: return inst.operand_count;
    case Op::TypeArray: {
      const std::optional<uint64_t> length = known_index(module, inst.array_length());
      if (!length || *length > UINT32_MAX) return std::nullopt;
      return static_cast<uint32_t>(*length);
    }
    default: return std::nullopt;
  }
}

Value type_at(const Module& module, Value type, Words path) {
  for (const uint32_t index : path) type = member_type(module, type, index);
  return type;
}

Value type_at(const Module& module, Value type, Values indices) {
  for (const Value index : indices) {
    const bool in_struct = module[type].op == Op::TypeStruct;
    type =
        member_type(module, type, in_struct ? known_index(module, index).value_or(UINT64_MAX) : 0);
  }
  return type;
}

bool is_fixed_path(const Module& module, Value type, Values indices) {
  for (const Value index : indices) {
    const uint64_t member = known_index(module, index).value_or(UINT64_MAX);
    // An index is signed, whatever its type says.
    if (member >= member_count(module, type).value_or(0) ||
        sign_extend(member, facts_of(module, index).width) < 0) {
      return false;
    }
    type = member_type(module, type, member);
  }
  return true;
}

Value type_before_last_index(const Module& module, const Inst& chain) {
  const Values indices = chain.indices().first(chain.indices().size() - 1);
  return type_at(module, pointee_of(module, chain.pointer()), indices);
}

Value bool_type(Module& module) { return module.intern({Op::TypeBool}); }

Value int_type(Module& module, uint32_t width, bool is_signed) {
  return module.intern({Op::TypeInt, {}, {}, {width, is_signed ? 1U : 0U}});
}

Value vector_type(Module& module, Value scalar, uint32_t lanes) {
  return lanes == 1 ? scalar : module.intern({Op::TypeVector, {}, {scalar}, {lanes}});
}

Value pointer_type(Module& module, grammar::StorageClass storage, Value pointee) {
  return module.intern({Op::TypePointer, {}, {pointee}, {static_cast<uint32_t>(storage)}});
}

}  // namespace sinter::ir
