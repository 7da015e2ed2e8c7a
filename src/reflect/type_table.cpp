#include "reflect/type_table.hpp"

#include "analysis/layout.hpp"
#include "ir/decorations.hpp"
#include "support/stack.hpp"

namespace sinter::reflecting {
namespace {

using grammar::Decoration;
using ir::Inst;
using ir::Op;
using ir::Value;
using reflection::TypeKind;

void apply(reflection::Slot& slot, Decoration decoration, uint32_t value) {
  switch (decoration) {
    case Decoration::Location: slot.location = value; break;
    case Decoration::Component: slot.component = value; break;
    case Decoration::Index: slot.index = value; break;
    case Decoration::BuiltIn: slot.built_in = value; break;
    case Decoration::XfbBuffer: slot.xfb_buffer = value; break;
    case Decoration::XfbStride: slot.xfb_stride = value; break;
    case Decoration::Offset: slot.xfb_offset = value; break;
    default: break;
  }
}

}  // namespace

// The recursion is bounded by kMaxTypeDepth, and stops at pointers, which alone can form cycles.
reflection::TypeIndex TypeTable::index_of(Value type) {
  if (stack_is_low()) return on_fresh_stack([&] { return index_of(type); });
  if (const auto known = indices_.get(type)) return *known;
  reflection::Type description = describe(type);
  const auto index = static_cast<reflection::TypeIndex>(types_.size());
  types_.push_back(std::move(description));
  indices_[type] = index;
  return index;
}

reflection::Type TypeTable::describe(Value type) {
  const Inst& inst = module_[type];
  const auto sequence = [&](TypeKind kind, uint64_t length) {
    return reflection::Type{
        .kind = kind,
        .element = index_of(inst.operand(0)),
        .length = length <= UINT32_MAX ? static_cast<uint32_t>(length) : 0,
        .stride = kind == TypeKind::Array ? analysis::stride_of(module_, type) : 0};
  };
  switch (inst.op) {
    case Op::TypeBool: return {.kind = TypeKind::Bool};
    case Op::TypeInt:
      return {.kind = inst.literal(1) != 0 ? TypeKind::Int : TypeKind::Uint,
              .bits = inst.literal(0)};
    case Op::TypeFloat:
      if (inst.literal_count > 1) return {};  // Not IEEE.
      return {.kind = TypeKind::Float, .bits = inst.literal(0)};
    case Op::TypeVector: return sequence(TypeKind::Vector, inst.literal(0));
    case Op::TypeMatrix: return sequence(TypeKind::Matrix, inst.literal(0));
    case Op::TypeRuntimeArray: return sequence(TypeKind::Array, 0);
    case Op::TypeArray:
      return sequence(TypeKind::Array, defaults_.bits(inst.array_length()).value_or(0));
    case Op::TypeStruct:
      return {.kind = TypeKind::Struct,
              .name = ir::name_of(module_, type),
              .block = ir::has_decoration(module_, type, Decoration::Block) ||
                       ir::has_decoration(module_, type, Decoration::BufferBlock),
              .members = describe_members(type)};
    case Op::TypePointer:
    case Op::TypeUntypedPointerKHR: return {.kind = TypeKind::Pointer};
    default: return {};
  }
}

// One walk over the annotations, as a look-up for each member would take quadratic time.
std::vector<reflection::Member> TypeTable::describe_members(Value type) {
  std::vector<reflection::Member> members;
  for (const analysis::MemberLayout& layout : analysis::layouts_of(module_, type)) {
    members.push_back({.type = index_of(module_[type].operand(members.size())),
                       .offset = layout.offset,
                       .matrix_stride = layout.matrix_stride,
                       .row_major = layout.is_row_major});
  }
  for (const Value first : {module_[type].names, module_[type].decorations}) {
    for (const Value value : module_.list(first)) {
      const Inst& annotation = module_[value];
      if (!ir::is_on_member(annotation.op) || annotation.literal(0) >= members.size()) continue;
      reflection::Member& member = members[annotation.literal(0)];
      const auto words = annotation.literals().subspan(1);
      if (annotation.op == Op::MemberName) {
        member.name = ir::decode_string(words);
      } else {
        apply(member.slot, Decoration{words.front()}, words.back());
      }
    }
  }
  return members;
}

reflection::Slot slot_of(const ir::Module& module, Value variable) {
  reflection::Slot slot;
  for (const Value value : module.list(module[variable].decorations)) {
    const auto words = module[value].literals();
    apply(slot, Decoration{words.front()}, words.back());
  }
  return slot;
}

}  // namespace sinter::reflecting
