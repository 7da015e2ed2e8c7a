#include "verify/editor.hpp"

#include <algorithm>
#include <utility>

namespace sinter::device {
namespace {

/// From this version, StorageBuffer needs no extension.
constexpr std::uint32_t kHasStorageBuffers = 0x10300;
/// From this version, an entry point lists every global variable that it uses.
constexpr std::uint32_t kFullInterface = 0x10400;

void encode_into(Words& section, const Instruction& instruction) {
  section.push_back(instruction.size() << spv::WordCountShift | word_of(instruction.op));
  if (instruction.type != 0) section.push_back(instruction.type);
  if (instruction.id != 0) section.push_back(instruction.id);
  section.insert(section.end(), instruction.operands.begin(), instruction.operands.end());
}

}  // namespace

using spv::Op;

Editor::Editor(const Code& code, std::uint32_t dials, bool keeps_debug)
    : code_(code),
      keeps_debug_(keeps_debug),
      dials_binding_(dials),
      bound_(code.bound()),
      version_(code.version()) {
  for (const Instruction& instruction : code.head()) {
    const bool names = instruction.op == Op::OpName;
    if (!drops(names ? code[instruction.operands[0]] : instruction)) head_.push_back(instruction);
  }
}

Words Editor::rewrite(const Code& code, const std::function<void(Editor&, Instruction&)>& change) {
  Editor out(code, 0, true);
  for (Instruction& instruction : out.head_) change(out, instruction);
  out.copy_globals([&](Instruction& global) { change(out, global); });
  out.copy_body([&](Instruction instruction) {
    change(out, instruction);
    out.add(instruction);
  });
  return out.finish();
}

void Editor::copy_globals(const std::function<void(Instruction&)>& change) {
  for (Instruction global : code_.globals()) {
    if (drops(global)) continue;
    if (change) change(global);
    declared_.try_emplace({global.op, global.type, global.operands}, global.id);
    encode_into(globals_, global);
  }
}

void Editor::copy_body(const std::function<void(Instruction)>& write,
                       const std::function<void(Id)>& enter) {
  Id label = 0;
  for (const Instruction& instruction : code_.body()) {
    if (drops(instruction)) continue;
    const bool must_lead = instruction.op == Op::OpPhi || instruction.op == Op::OpVariable;
    if (enter && label != 0 && !must_lead) enter(std::exchange(label, 0));
    if (instruction.op == Op::OpLabel) label = instruction.id;
    write(instruction);
  }
}

void Editor::move_entry_points(Id from, Id to) {
  for (Instruction& instruction : head_) {
    const bool is_entry = instruction.op == Op::OpEntryPoint;
    const bool is_mode =
        instruction.op == Op::OpExecutionMode || instruction.op == Op::OpExecutionModeId;
    if (!is_entry && !is_mode) continue;
    Id& function = instruction.operands[is_entry ? 1 : 0];
    if (function == from) function = to;
  }
}

void Editor::require(spv::Capability capability) {
  const Words operands = {word_of(capability)};
  if (std::ranges::count(head_, operands, &Instruction::operands) != 0) return;
  head_.insert(head_.begin(), {Op::OpCapability, 0, 0, operands});
}

void Editor::require_version(std::uint32_t version) { version_ = std::max(version_, version); }

void Editor::decorate(Id target, spv::Decoration decoration, Words literals) {
  literals.insert(literals.begin(), {target, word_of(decoration)});
  head_.push_back({.op = Op::OpDecorate, .operands = std::move(literals)});
}

void Editor::decorate_member(Id structure, std::uint32_t member, spv::Decoration decoration,
                             Words literals) {
  literals.insert(literals.begin(), {structure, member, word_of(decoration)});
  head_.push_back({.op = Op::OpMemberDecorate, .operands = std::move(literals)});
}

void Editor::bind(Id variable, std::uint32_t binding) {
  decorate(variable, spv::Decoration::DescriptorSet, {0});
  decorate(variable, spv::Decoration::Binding, {binding});
}

Id Editor::declare(Op op, Id type, Words operands) {
  const auto [entry, added] = declared_.try_emplace({op, type, operands});
  if (added) encode_into(globals_, {op, type, entry->second = fresh(), std::move(operands)});
  return entry->second;
}

Instruction Editor::declaration(Id id) const {
  const auto found =
      std::ranges::find_if(declared_, [&](const auto& entry) { return entry.second == id; });
  const auto& [op, type, operands] = found->first;
  return {op, type, id, operands};
}

Id Editor::struct_type(Words members) {
  const Id id = fresh();
  encode_into(globals_, {Op::OpTypeStruct, 0, id, std::move(members)});
  return id;
}

Id Editor::vector_type(Id scalar, std::uint32_t lanes) {
  return lanes == 1 ? scalar : type(Op::OpTypeVector, {scalar, lanes});
}

Id Editor::pointer_type(spv::StorageClass storage, Id pointee) {
  return type(Op::OpTypePointer, {word_of(storage), pointee});
}

Id Editor::uint_type(std::uint32_t lanes) {
  return vector_type(type(Op::OpTypeInt, {32, 0}), lanes);
}

Id Editor::constant(std::uint32_t value, std::uint32_t lanes) {
  const Id scalar = declare(Op::OpConstant, uint_type(), {value});
  if (lanes == 1) return scalar;
  return declare(Op::OpConstantComposite, uint_type(lanes), Words(lanes, scalar));
}

Id Editor::variable(spv::StorageClass storage, Id type, Words initialiser) {
  const Id pointer = pointer_type(storage, type);
  const Id id = fresh();
  initialiser.insert(initialiser.begin(), word_of(storage));
  encode_into(globals_, {Op::OpVariable, pointer, id, std::move(initialiser)});
  storage_[id] = storage;
  return id;
}

Id Editor::counter() { return variable(spv::StorageClass::Private, uint_type(), {constant(0)}); }

Id Editor::buffer(std::uint32_t binding, std::uint32_t words, bool writable) {
  const Id block = struct_type(Words(words, uint_type()));
  for (std::uint32_t i = 0; i < words; ++i)
    decorate_member(block, i, spv::Decoration::Offset, {4 * i});
  const bool is_old = code_.version() < kHasStorageBuffers;
  decorate(block, writable && is_old ? spv::Decoration::BufferBlock : spv::Decoration::Block);
  const Id id = variable(
      writable && !is_old ? spv::StorageClass::StorageBuffer : spv::StorageClass::Uniform, block);
  bind(id, binding);
  return id;
}

void Editor::add(const Instruction& instruction) { encode_into(body_, instruction); }

Id Editor::emit(Op op, Id type, Words operands) {
  const Id id = fresh();
  add({op, type, id, std::move(operands)});
  return id;
}

void Editor::begin_function(Id function) {
  const Id nothing = type(Op::OpTypeVoid);
  add({Op::OpFunction, nothing, function, {0, type(Op::OpTypeFunction, {nothing})}});
  emit(Op::OpLabel, 0, {});
}

void Editor::end_function() {
  effect(Op::OpReturn);
  effect(Op::OpFunctionEnd);
}

Id Editor::splat(Id type, std::uint32_t lanes, Id scalar) {
  return lanes == 1 ? scalar : emit(Op::OpCompositeConstruct, type, Words(lanes, scalar));
}

Id Editor::any(Id condition, std::uint32_t lanes) {
  return lanes == 1 ? condition : emit(Op::OpAny, bool_type(), {condition});
}

Id Editor::word_if(Id condition, std::uint32_t value) {
  return emit(Op::OpSelect, uint_type(), {condition, constant(value), constant(0)});
}

Id Editor::word_in(Id buffer, std::uint32_t index) {
  const Id pointer = pointer_type(storage_.at(buffer), uint_type());
  return emit(Op::OpAccessChain, pointer, {buffer, constant(index)});
}

Id Editor::read(Dial dial) {
  if (dials_ == 0) dials_ = buffer(dials_binding_, word_of(Dial::Count), false);
  return emit(Op::OpLoad, uint_type(), {word_in(dials_, word_of(dial))});
}

Id Editor::update(Id counter, Op op, Id operand) {
  const Id value = emit(op, uint_type(), {emit(Op::OpLoad, uint_type(), {counter}), operand});
  effect(Op::OpStore, {counter, value});
  return value;
}

Words Editor::finish() const {
  Words words = {spv::MagicNumber, version_, keeps_debug_ ? code_.generator() : 0, bound_, 0};
  for (Instruction instruction : head_) {
    if (instruction.op == Op::OpEntryPoint) {
      for (const auto& [id, storage] : storage_) {
        const bool is_port =
            storage == spv::StorageClass::Input || storage == spv::StorageClass::Output;
        if (is_port || code_.version() >= kFullInterface) instruction.operands.push_back(id);
      }
    }
    encode_into(words, instruction);
  }
  words.insert(words.end(), globals_.begin(), globals_.end());
  words.insert(words.end(), body_.begin(), body_.end());
  return words;
}

}  // namespace sinter::device
