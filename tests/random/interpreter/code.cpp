#define SPV_ENABLE_UTILITY_CODE
#include "code.hpp"

namespace sinter::random {

void undefined_behaviour(const std::string& what) { throw Error{ErrorKind::InvalidInput, what}; }

void unsupported(const std::string& what) {
  throw Error{ErrorKind::Unsupported, "the interpreter lacks " + what};
}

std::vector<Instruction> decode(std::span<const Word> spirv) {
  constexpr std::size_t kHeaderWords = 5;
  std::vector<Instruction> instructions;
  for (auto rest = spirv.subspan(kHeaderWords); !rest.empty();) {
    const auto words = rest.first(rest[0] >> spv::WordCountShift);
    rest = rest.subspan(words.size());
    Instruction& instruction = instructions.emplace_back();
    instruction.op = static_cast<spv::Op>(words[0] & spv::OpCodeMask);
    bool has_result = false;
    bool has_type = false;
    spv::HasResultAndType(instruction.op, &has_result, &has_type);
    std::size_t next = 1;
    if (has_type) instruction.type = words[next++];
    if (has_result) instruction.result = words[next++];
    instruction.operands = words.subspan(next);
  }
  return instructions;
}

Code::Code(std::span<const Word> spirv, Word buffer_words)
    : instructions_(decode(spirv)), ids_(spirv[3]), memory_cells_(buffer_words) {
  for (Word position = 0; position < instructions_.size(); ++position) {
    const Instruction& instruction = instructions_[position];
    if (instruction.result != 0) ids_[instruction.result].position = position;
    if (instruction.type != 0) {
      ids_[instruction.result].slot = register_cells_;
      register_cells_ += layout(instruction.type).cells;
    }
    declare(instruction, buffer_words);
  }
}

void Code::declare(const Instruction& instruction, Word buffer_words) {
  const auto operands = instruction.operands;
  Layout& type = ids_[instruction.result].layout;
  const auto repeat = [&](Word count) {
    const Layout& element = layout(operands[0]);
    type = {element.cells * count, element.width, std::vector<Id>(count, operands[0])};
  };
  switch (instruction.op) {
    case spv::OpEntryPoint: entry_point_ = operands[1]; break;
    case spv::OpExecutionMode:
      if (operands[1] == spv::ExecutionModeLocalSize) invocations_ = operands[2];
      break;
    case spv::OpDecorate:
      if (operands[1] != spv::DecorationBuiltIn) break;
      if (operands[2] != spv::BuiltInLocalInvocationIndex) unsupported("a built-in");
      invocation_index_ = operands[0];
      break;
    case spv::OpTypeInt:
    case spv::OpTypeFloat: type.width = operands[0]; break;
    case spv::OpTypeVector:
    case spv::OpTypeMatrix: repeat(operands[1]); break;
    case spv::OpTypeArray: repeat(definition(operands[1]).operands[0]); break;
    case spv::OpTypeRuntimeArray: repeat(buffer_words / layout(operands[0]).cells); break;
    case spv::OpTypeStruct:
      type = {0, 0, {operands.begin(), operands.end()}};
      for (const Id member : operands) type.cells += layout(member).cells;
      break;
    case spv::OpTypePointer: type.parts = {operands[1]}; break;
    case spv::OpVariable: allocate(instruction); break;
    default: break;
  }
}

// Nothing recurses, so a function's variables can have fixed addresses too.
void Code::allocate(const Instruction& variable) {
  const Word storage = variable.operands[0];
  if (storage == spv::StorageClassStorageBuffer || storage == spv::StorageClassUniform) return;
  const Word cells = layout(layout(variable.type).parts[0]).cells;
  const bool shared = storage == spv::StorageClassWorkgroup;
  ids_[variable.result].address = memory_cells_;
  ids_[variable.result].stride = shared ? 0 : cells;
  memory_cells_ += shared ? cells : cells * invocations_;
}

Word Code::address(Id variable, Word invocation) const {
  return ids_[variable].address + ids_[variable].stride * invocation;
}

Code::Part Code::part(Part whole, std::uint64_t index) const {
  const std::vector<Id>& parts = layout(whole.type).parts;
  if (index >= parts.size()) undefined_behaviour("an index is out of bounds");
  for (std::size_t i = 0; i < index; ++i) whole.offset += layout(parts[i]).cells;
  return {parts[index], whole.offset};
}

}  // namespace sinter::random
