#include "builder.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace sinter::random {

bool TypeInfo::contains(Type other) const {
  return this == other ||
         std::any_of(parts.begin(), parts.end(), [&](Type part) { return part->contains(other); });
}

void append(Words& section, spv::Op op, const Words& operands) {
  section.push_back(static_cast<Word>(operands.size() + 1) << spv::WordCountShift | op);
  section.insert(section.end(), operands.begin(), operands.end());
}

Words concat(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Words literal_string(std::string_view text) {
  Words words(text.size() / 4 + 1);
  for (std::size_t i = 0; i < text.size(); ++i) {
    words[i / 4] |= static_cast<Word>(text[i]) << (i % 4 * 8);
  }
  return words;
}

Words literal(Type type, std::uint64_t bits) {
  bits &= type->mask();
  if (type->is_signed && bits >> (type->width - 1) != 0) bits |= ~type->mask();
  if (type->width == 64) return {static_cast<Word>(bits), static_cast<Word>(bits >> 32)};
  return {static_cast<Word>(bits)};
}

Type Builder::intern(TypeInfo info) {
  const auto found = std::find(types_.begin(), types_.end(), info);
  return found != types_.end() ? &*found : &types_.emplace_back(std::move(info));
}

Type Builder::repeated(Kind kind, Type part, Word count) {
  return intern({.kind = kind, .parts = std::vector<Type>(count, part)});
}

Type Builder::vector(Type scalar, Word lanes) {
  return lanes == 1 ? scalar : repeated(Kind::Vector, scalar, lanes);
}

Type Builder::structure(std::vector<Type> members) {
  return intern({.kind = Kind::Struct, .parts = std::move(members)});
}

Type Builder::pointer(spv::StorageClass storage, Type pointee) {
  return intern({.kind = Kind::Pointer, .parts = {pointee}, .storage = storage});
}

Id Builder::id(Type type) {
  switch (type->kind) {
    case Kind::Void: return declare(spv::OpTypeVoid, {});
    case Kind::Bool: return declare(spv::OpTypeBool, {});
    case Kind::Int:
      if (type->width == 8) require(spv::CapabilityInt8);
      if (type->width == 16) require(spv::CapabilityInt16);
      if (type->width == 64) require(spv::CapabilityInt64);
      return declare(spv::OpTypeInt, {type->width, type->is_signed ? 1U : 0U});
    case Kind::Float:
      if (type->width == 64) require(spv::CapabilityFloat64);
      return declare(spv::OpTypeFloat, {type->width});
    case Kind::Vector: return declare(spv::OpTypeVector, {id(type->parts[0]), type->count()});
    case Kind::Matrix: return declare(spv::OpTypeMatrix, {id(type->parts[0]), type->count()});
    case Kind::Array:
      return declare(spv::OpTypeArray, {id(type->parts[0]), constant(type->count())});
    case Kind::Pointer: return declare(spv::OpTypePointer, {type->storage, id(type->parts[0])});
    case Kind::Struct: break;
  }
  Words members;
  for (const Type member : type->parts) members.push_back(id(member));
  return declare(spv::OpTypeStruct, members);
}

Value Builder::constant(Type type, std::uint64_t bits) {
  if (type->kind == Kind::Vector) {
    const Id lane = constant(type->scalar(), bits);
    return constant(spv::OpConstantComposite, type, Words(type->count(), lane));
  }
  if (type->kind == Kind::Bool) {
    return constant(bits != 0 ? spv::OpConstantTrue : spv::OpConstantFalse, type, {});
  }
  return constant(spv::OpConstant, type, literal(type, bits));
}

Value Builder::real_constant(Type type, double value) {
  if (type->scalar()->width == 64) return constant(type, std::bit_cast<std::uint64_t>(value));
  return constant(type, std::bit_cast<Word>(static_cast<float>(value)));
}

Value Builder::constant(spv::Op op, Type type, const Words& operands) {
  const Id type_id = id(type);
  Id& result = interned_[concat({op, type_id}, operands)];
  if (result == 0) result = define(op, type_id, operands);
  return {result, type};
}

Id Builder::declare(spv::Op op, const Words& operands) {
  Id& result = interned_[concat({op}, operands)];
  if (result == 0) {
    result = fresh();
    append(declarations_, op, concat({result}, operands));
  }
  return result;
}

Id Builder::buffer_array(Type element, Word length) {
  const Id result = fresh();
  if (length == 0) {
    append(declarations_, spv::OpTypeRuntimeArray, {result, id(element)});
  } else {
    append(declarations_, spv::OpTypeArray, {result, id(element), constant(length)});
  }
  decorate(result, spv::DecorationArrayStride, {4});
  return result;
}

Id Builder::define(spv::Op op, Id type, const Words& operands) {
  const Id result = fresh();
  append(declarations_, op, concat({type, result}, operands));
  return result;
}

Id Builder::global_variable(Id pointer_type, spv::StorageClass storage, Id initialiser) {
  const Id variable = define(spv::OpVariable, pointer_type,
                             initialiser != 0 ? Words{storage, initialiser} : Words{storage});
  (storage == spv::StorageClassInput ? inputs_ : other_globals_).push_back(variable);
  return variable;
}

void Builder::decorate(Id target, spv::Decoration decoration, const Words& operands) {
  append(decorations_, spv::OpDecorate, concat({target, decoration}, operands));
}

void Builder::set_offset(Id block, Word member, Word bytes) {
  append(decorations_, spv::OpMemberDecorate, {block, member, spv::DecorationOffset, bytes});
}

void Builder::name(Id target, std::string_view text) {
  append(names_, spv::OpName, concat({target}, literal_string(text)));
}

Id Builder::glsl() {
  if (glsl_ == 0) glsl_ = fresh();
  return glsl_;
}

Id Builder::source_file() {
  if (source_file_ == 0) source_file_ = fresh();
  return source_file_;
}

void Builder::add_function(const Words& code) {
  functions_.insert(functions_.end(), code.begin(), code.end());
}

Words Builder::finish(Id main, Word invocations, Word minor_version) const {
  Words module = {spv::MagicNumber, 0x10000 | minor_version << 8, 0, bound_, 0};
  for (const spv::Capability capability : capabilities_) {
    append(module, spv::OpCapability, {capability});
  }
  if (glsl_ != 0) {
    append(module, spv::OpExtInstImport, concat({glsl_}, literal_string("GLSL.std.450")));
  }
  append(module, spv::OpMemoryModel, {spv::AddressingModelLogical, spv::MemoryModelGLSL450});
  const Words entry = concat({spv::ExecutionModelGLCompute, main}, literal_string("main"));
  append(module, spv::OpEntryPoint,
         concat(entry, minor_version >= 4 ? concat(inputs_, other_globals_) : inputs_));
  append(module, spv::OpExecutionMode, {main, spv::ExecutionModeLocalSize, invocations, 1, 1});
  if (source_file_ != 0) {
    append(module, spv::OpString, concat({source_file_}, literal_string("random.comp")));
  }
  for (const Words* section : {&names_, &decorations_, &declarations_, &functions_}) {
    module.insert(module.end(), section->begin(), section->end());
  }
  return module;
}

}  // namespace sinter::random
