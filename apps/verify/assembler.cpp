#include "verify/assembler.hpp"

#include <algorithm>
#include "device/vulkan.hpp"

namespace sinter::device {

using enum spv::Op;
using reflection::TypeKind;
using spv::Capability;
using spv::Decoration;
using spv::StorageClass;

namespace {

const Code& empty_module() {
  static const Code kEmpty(Words{spv::MagicNumber, 0x10300, 0, 1, 0});
  return kEmpty;
}

}  // namespace

Assembler::Assembler(spv::ExecutionModel model) : Editor(empty_module()), main_(fresh()) {
  constexpr std::uint32_t kName = 'm' | 'a' << 8 | 'i' << 16 | 'n' << 24;
  const Words memory = {word_of(spv::AddressingModel::Logical), word_of(spv::MemoryModel::GLSL450)};
  head() = {{OpMemoryModel, 0, 0, memory}, {OpEntryPoint, 0, 0, {word_of(model), main_, kName, 0}}};
  require(Capability::Shader);
  begin_function(main_);
}

void Assembler::set_mode(spv::ExecutionMode mode, Words operands) {
  operands.insert(operands.begin(), {main_, word_of(mode)});
  const auto entry_point = std::ranges::find(head(), OpEntryPoint, &Instruction::op);
  head().insert(entry_point + 1, {OpExecutionMode, 0, 0, operands});
}

Id Assembler::type_like(const Reflection& module, reflection::TypeIndex index) {
  const reflection::Type& from = module.types[index];
  const bool is_float = from.kind == TypeKind::Float;
  if (from.bits == 64) require(is_float ? Capability::Float64 : Capability::Int64);
  if (from.bits == 16) {
    require(is_float ? Capability::Float16 : Capability::Int16);
    require(Capability::StorageInputOutput16);
  }
  switch (from.kind) {
    case TypeKind::Int: return type(OpTypeInt, {from.bits, 1});
    case TypeKind::Uint: return type(OpTypeInt, {from.bits, 0});
    case TypeKind::Float: return type(OpTypeFloat, {from.bits});
    case TypeKind::Vector: return vector_type(type_like(module, from.element), from.length);
    case TypeKind::Matrix:
      return type(OpTypeMatrix, {type_like(module, from.element), from.length});
    case TypeKind::Array:
      return type(OpTypeArray, {type_like(module, from.element), constant(from.length)});
    case TypeKind::Struct: return struct_like(module, from);
    default: throw Unsupported("cannot pass a value of this type between stages");
  }
}

Id Assembler::struct_like(const Reflection& module, const reflection::Type& from) {
  Id& id = structs_[&from];
  if (id != 0) return id;
  Words members;
  for (const auto& member : from.members) members.push_back(type_like(module, member.type));
  id = struct_type(members);
  for (std::uint32_t i = 0; i < from.members.size(); ++i) {
    const reflection::Slot& slot = from.members[i].slot;
    if (slot.location) decorate_member(id, i, Decoration::Location, {*slot.location});
    if (slot.component != 0) decorate_member(id, i, Decoration::Component, {slot.component});
  }
  if (from.block) decorate(id, Decoration::Block);
  return id;
}

Id Assembler::port(StorageClass storage, Id type, const reflection::Slot& slot) {
  if (slot.built_in == word_of(spv::BuiltIn::ClipDistance)) require(Capability::ClipDistance);
  if (slot.built_in == word_of(spv::BuiltIn::CullDistance)) require(Capability::CullDistance);
  const Id id = variable(storage, type);
  if (slot.built_in) decorate(id, Decoration::BuiltIn, {*slot.built_in});
  if (slot.location) decorate(id, Decoration::Location, {*slot.location});
  if (slot.component != 0) decorate(id, Decoration::Component, {slot.component});
  return id;
}

Id Assembler::load_built_in(Id type, spv::BuiltIn built_in) {
  return emit(OpLoad, type, {port(StorageClass::Input, type, {.built_in = word_of(built_in)})});
}

Id Assembler::word_buffer(std::uint32_t binding, bool read_only) {
  const Id array = type(OpTypeRuntimeArray, {uint_type()});
  const Id block = struct_type({array});
  const Id id = variable(StorageClass::StorageBuffer, block);
  decorate(array, Decoration::ArrayStride, {4});
  decorate(block, Decoration::Block);
  decorate_member(block, 0, Decoration::Offset, {0});
  if (read_only) decorate_member(block, 0, Decoration::NonWritable);
  bind(id, binding);
  return id;
}

Words Assembler::assemble() {
  end_function();
  return finish();
}

}  // namespace sinter::device
