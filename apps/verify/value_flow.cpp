#include "verify/value_flow.hpp"

namespace sinter::device {

bool is_any_chain(spv::Op op) {
  using enum spv::Op;
  return (op >= OpAccessChain && op <= OpPtrAccessChain) || op == OpInBoundsPtrAccessChain;
}

ValueFlow::ValueFlow(const Code& code) : code_(code) {
  for (const Instruction& instruction : code.all()) add(instruction);
}

const ValueFlow::Sources* ValueFlow::sources(Cell cell) const {
  const auto found = sources_.find(cell);
  return found == sources_.end() ? nullptr : &found->second;
}

bool ValueFlow::is_address(Id type) const {
  return code_[type].op == spv::Op::OpTypePointer &&
         spv::StorageClass{code_[type].operands[0]} == spv::StorageClass::PhysicalStorageBuffer;
}

std::uint32_t ValueFlow::words_of(Id type) const {
  using enum spv::Op;
  const Operands operands = code_[type].operands;
  switch (code_[type].op) {
    case OpTypePointer: return 2;
    case OpTypeInt:
    case OpTypeFloat: return operands[0] / 32;
    case OpTypeVector: return words_of(operands[0]) * operands[1];
    case OpTypeArray: return words_of(operands[0]);
    default: return 0;
  }
}

ValueFlow::Place ValueFlow::descend(Place place, Id type, Operands indices, bool literal) const {
  for (const std::uint32_t operand : indices) {
    const auto index = literal ? std::optional<std::uint64_t>(operand) : code_.bits(operand);
    const Instruction& whole = code_[type];
    if (whole.op == spv::Op::OpTypeStruct) {
      place = {{type, static_cast<std::uint32_t>(index.value_or(0))}};
      type = whole.operands[place.cell.member];
      continue;
    }
    type = whole.operands[0];
    if (whole.op != spv::Op::OpTypeVector) continue;
    place.word.reset();
    if (index) place.word = static_cast<std::uint32_t>(*index) * words_of(type);
  }
  return place;
}

ValueFlow::Place ValueFlow::part_of(Id type, Operands indices) const {
  return descend({}, type, indices, true);
}

ValueFlow::Place ValueFlow::place_of(Id pointer) const {
  std::vector<const Instruction*> chains;
  while (is_any_chain(code_[pointer].op) || code_[pointer].op == spv::Op::OpCopyObject) {
    pointer = chains.emplace_back(&code_[pointer])->operands[0];
  }
  Place place{{is_address(code_[pointer].type) ? code_.pointee(pointer) : pointer}};
  for (; !chains.empty(); chains.pop_back()) {
    const auto& chain = *chains.back();
    if (chain.op == spv::Op::OpCopyObject) continue;
    const bool has_element = chain.op >= spv::Op::OpPtrAccessChain;
    place = descend(place, code_.pointee(chain.operands[0]),
                    Operands(chain.operands).subspan(has_element ? 2 : 1), false);
  }
  return place;
}

void ValueFlow::store(Place place, Id value) {
  sources_[place.cell].values.emplace_back(value, place.word);
}

void ValueFlow::add(const Instruction& instruction) {
  using enum spv::Op;
  const Operands operands = instruction.operands;
  switch (instruction.op) {
    case OpMemberDecorate:
      if (spv::Decoration{operands[2]} == spv::Decoration::Offset) memory_.insert(operands[0]);
      break;
    case OpTypePointer:
      if (is_address(instruction.id)) memory_.insert(operands[1]);
      break;
    case OpVariable:
      if (operands.size() > 1) store({{instruction.id}}, operands[1]);
      break;
    case OpStore: store(place_of(operands[0]), operands[1]); break;
    case OpCopyMemory:
      sources_[place_of(operands[0]).cell].cells.push_back(place_of(operands[1]).cell);
      break;
    case OpConstantComposite:
    case OpCompositeConstruct:
      if (code_[instruction.type].op != OpTypeStruct) break;
      for (std::uint32_t i = 0; i < operands.size(); ++i) {
        store({{instruction.type, i}}, operands[i]);
      }
      break;
    case OpCompositeInsert:
      store(part_of(instruction.type, operands.subspan(2)), operands[0]);
      break;
    case OpCopyLogical: add_logical_copy(instruction.type, code_[operands[0]].type); break;
    case OpFunction: function_ = instruction.id; break;
    case OpReturnValue: store({{function_}}, operands[0]); break;
    case OpFunctionCall: add_call(instruction); break;
    default: break;
  }
}

void ValueFlow::add_call(const Instruction& call) {
  const Words parameters = code_.parameters(call.operands[0]);
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const Id argument = call.operands[i + 1];
    const Id type = code_[argument].type;
    const Cell parameter{parameters[i]};
    if (code_[type].op != spv::Op::OpTypePointer || is_address(type)) {
      store({parameter}, argument);
      continue;
    }
    const Cell passed = place_of(argument).cell;
    sources_[parameter].cells.push_back(passed);
    sources_[passed].cells.push_back(parameter);
  }
}

void ValueFlow::add_logical_copy(Id to, Id from) {
  if (to == from || !copied_types_.emplace(to, from).second) return;
  const Operands parts = code_[to].operands;
  if (code_[to].op == spv::Op::OpTypeArray) add_logical_copy(parts[0], code_[from].operands[0]);
  if (code_[to].op != spv::Op::OpTypeStruct) return;
  for (std::uint32_t i = 0; i < parts.size(); ++i) {
    sources_[{to, i}].cells.push_back({from, i});
    add_logical_copy(parts[i], code_[from].operands[i]);
  }
}

}  // namespace sinter::device
