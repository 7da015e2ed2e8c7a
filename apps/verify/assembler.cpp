#include "verify/assembler.hpp"

#include "device/vulkan.hpp"

namespace sinter::device {

using enum spv::Op;
using reflection::TypeKind;
using spv::Capability;
using spv::Decoration;
using spv::StorageClass;

Assembler::Assembler(spv::ExecutionModel model) : model_(model) { require(Capability::Shader); }

void Assembler::append(Section& section, spv::Op op, const Words& operands) {
  section.push_back((count_of(operands) + 1) << spv::WordCountShift | Word(op).value);
  for (const Word word : operands) section.push_back(word.value);
}

void Assembler::set_mode(spv::ExecutionMode mode, Words operands) {
  operands.insert(operands.begin(), {kMain, mode});
  append(modes_, OpExecutionMode, operands);
}

void Assembler::decorate(Id target, Decoration decoration, Words operands) {
  operands.insert(operands.begin(), {target, decoration});
  append(decorations_, OpDecorate, operands);
}

void Assembler::decorate_slot(Id variable, const reflection::Slot& slot) {
  if (slot.built_in) decorate(variable, Decoration::BuiltIn, {*slot.built_in});
  if (slot.location) decorate(variable, Decoration::Location, {*slot.location});
  if (slot.component != 0) decorate(variable, Decoration::Component, {slot.component});
}

Assembler::Id Assembler::type(spv::Op op, const Words& operands) {
  Section key;
  append(key, op, operands);
  const auto [entry, added] = interned_.try_emplace(key, next_id_);
  if (added) {
    Words words = operands;
    words.insert(words.begin(), next_id_++);
    append(globals_, op, words);
  }
  return entry->second;
}

Assembler::Id Assembler::type(const Reflection& module, reflection::TypeIndex index) {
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
    case TypeKind::Vector: return vector_type(type(module, from.element), from.length);
    case TypeKind::Matrix: return type(OpTypeMatrix, {type(module, from.element), from.length});
    case TypeKind::Array:
      return type(OpTypeArray, {type(module, from.element), uint_constant(from.length)});
    case TypeKind::Struct: return struct_type(module, from);
    default: throw Unsupported("cannot pass a value of this type between stages");
  }
}

Assembler::Id Assembler::struct_type(const Reflection& module, const reflection::Type& from) {
  const auto [entry, added] = structs_.try_emplace(&from, next_id_);
  if (!added) return entry->second;
  const Id id = next_id_++;
  Words words = {id};
  for (std::uint32_t i = 0; i < from.members.size(); ++i) {
    const reflection::Slot& slot = from.members[i].slot;
    words.emplace_back(type(module, from.members[i].type));
    if (slot.location) {
      append(decorations_, OpMemberDecorate, {id, i, Decoration::Location, *slot.location});
    }
    if (slot.component != 0) {
      append(decorations_, OpMemberDecorate, {id, i, Decoration::Component, slot.component});
    }
  }
  if (from.block) decorate(id, Decoration::Block);
  append(globals_, OpTypeStruct, words);
  return id;
}

Assembler::Id Assembler::vector_type(Id component, std::uint32_t length) {
  return type(OpTypeVector, {component, length});
}

Assembler::Id Assembler::pointer_type(StorageClass storage, Id pointee) {
  return type(OpTypePointer, {storage, pointee});
}

Assembler::Id Assembler::constant(Id type, std::uint32_t bits) {
  const auto [entry, added] = interned_.try_emplace({Word(OpConstant).value, type, bits}, next_id_);
  if (added) append(globals_, OpConstant, {type, next_id_++, bits});
  return entry->second;
}

Assembler::Id Assembler::variable(StorageClass storage, Id type) {
  const Id pointer = pointer_type(storage, type);
  const Id id = next_id_++;
  append(globals_, OpVariable, {pointer, id, storage});
  if (storage == StorageClass::Input || storage == StorageClass::Output) {
    interface_.emplace_back(id);
  }
  return id;
}

Assembler::Id Assembler::built_in(StorageClass storage, Id type, spv::BuiltIn built_in) {
  const Id id = variable(storage, type);
  decorate(id, Decoration::BuiltIn, {built_in});
  return id;
}

Assembler::Id Assembler::word_buffer(std::uint32_t binding, bool read_only) {
  const Id array = type(OpTypeRuntimeArray, {uint_type()});
  const Id block = type(OpTypeStruct, {array});
  const Id id = variable(StorageClass::StorageBuffer, block);
  decorate(array, Decoration::ArrayStride, {4});
  decorate(block, Decoration::Block);
  append(decorations_, OpMemberDecorate, {block, 0, Decoration::Offset, 0});
  if (read_only) append(decorations_, OpMemberDecorate, {block, 0, Decoration::NonWritable});
  decorate(id, Decoration::DescriptorSet, {0});
  decorate(id, Decoration::Binding, {binding});
  return id;
}

Assembler::Id Assembler::value(spv::Op op, Id type, Words operands) {
  const Id id = next_id_++;
  operands.insert(operands.begin(), {type, id});
  append(body_, op, operands);
  return id;
}

void Assembler::effect(spv::Op op, const Words& operands) { append(body_, op, operands); }

Assembler::Id Assembler::word_pointer(Id buffer, Id base, std::uint32_t offset) {
  const Id index = value(OpIAdd, uint_type(), {base, uint_constant(offset)});
  return value(OpAccessChain, pointer_type(StorageClass::StorageBuffer, uint_type()),
               {buffer, uint_constant(0), index});
}

std::vector<std::uint32_t> Assembler::finish() {
  constexpr std::uint32_t kVersion = 0x10300;
  constexpr std::uint32_t kMainName = 'm' | 'a' << 8 | 'i' << 16 | 'n' << 24;
  const Id void_type = type(OpTypeVoid);
  const Id function_type = type(OpTypeFunction, {void_type});
  const Id label = next_id_++;

  Section words = {spv::MagicNumber, kVersion, 0, next_id_, 0};
  const auto append_section = [&](const Section& section) {
    words.insert(words.end(), section.begin(), section.end());
  };
  for (const Capability capability : capabilities_) append(words, OpCapability, {capability});
  append(words, OpMemoryModel, {spv::AddressingModel::Logical, spv::MemoryModel::GLSL450});
  Words entry = {model_, kMain, kMainName, 0};
  entry.insert(entry.end(), interface_.begin(), interface_.end());
  append(words, OpEntryPoint, entry);
  append_section(modes_);
  append_section(decorations_);
  append_section(globals_);
  append(words, OpFunction, {void_type, kMain, spv::FunctionControlMask::MaskNone, function_type});
  append(words, OpLabel, {label});
  append_section(body_);
  append(words, OpReturn, {});
  append(words, OpFunctionEnd, {});
  return words;
}

}  // namespace sinter::device
