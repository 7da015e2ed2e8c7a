#include "verify/code.hpp"

#include <algorithm>
#include <cstring>

#include "verify/field.hpp"

namespace sinter::device {

using spv::Op;

std::string_view Instruction::text(std::size_t operand) const {
  if (operand >= operands.size()) return {};
  const char* first = reinterpret_cast<const char*>(&operands[operand]);
  return {first, strnlen(first, 4 * (operands.size() - operand))};
}

std::uint32_t Instruction::size() const {
  return 1 + (type != 0 ? 1 : 0) + (id != 0 ? 1 : 0) + static_cast<std::uint32_t>(operands.size());
}

Code::Code(std::span<const std::uint32_t> spirv)
    : version_(spirv[1]), generator_(spirv[2]), bound_(spirv[3]) {
  for (Operands rest = spirv.subspan(kHeaderWords); !rest.empty();) {
    const Op op{rest[0] & spv::OpCodeMask};
    const auto size = std::clamp<std::size_t>(rest[0] >> spv::WordCountShift, 1, rest.size());
    const Operands operands = rest.subspan(1, size - 1);
    rest = rest.subspan(size);
    bool has_id = false;
    bool has_type = false;
    spv::HasResultAndType(op, &has_id, &has_type);
    auto next = operands.begin();
    const Id type = has_type ? *next++ : 0;
    const Id id = has_id ? *next++ : 0;
    instructions_.push_back({op, type, id, {next, operands.end()}});
  }
  const auto first = [&](const auto& matches) {
    return static_cast<std::size_t>(std::ranges::find_if(instructions_, matches, &Instruction::op) -
                                    instructions_.begin());
  };
  globals_ = first([](Op op) {
    return (op >= Op::OpTypeVoid && op <= Op::OpTypeForwardPointer) || op == Op::OpLine;
  });
  body_ = first([](Op op) { return op == Op::OpFunction; });
  for (const Instruction& instruction : instructions_) {
    if (instruction.id != 0) definitions_[instruction.id] = &instruction;
    const Op op = instruction.op;
    if (op == Op::OpName || op == Op::OpDecorate || op == Op::OpMemberDecorate) {
      notes_.emplace(instruction.operands.at(0), &instruction);
    }
  }
}

const Instruction& Code::operator[](Id id) const {
  static const Instruction kNone;
  const auto found = definitions_.find(id);
  return found == definitions_.end() ? kNone : *found->second;
}

spv::StorageClass Code::storage(Id pointer) const {
  return pointee(pointer) != 0 ? spv::StorageClass{type_of(pointer).operands[0]}
                               : spv::StorageClass::Max;
}

Id Code::pointee(Id pointer) const {
  return type_of(pointer).op == Op::OpTypePointer ? type_of(pointer).operands[1] : 0;
}

Words Code::parameters(Id function) const {
  Words ids;
  const Instruction* next = &(*this)[function];
  if (next->op != Op::OpFunction) return ids;
  for (; next->op != Op::OpLabel && next->op != Op::OpFunctionEnd; ++next) {
    if (next->op == Op::OpFunctionParameter) ids.push_back(next->id);
  }
  return ids;
}

Shape Code::shape(Id type) const {
  const Instruction& definition = (*this)[type];
  if (definition.op == Op::OpTypeVector) {
    Shape vector = shape(definition.operands[0]);
    vector.lanes *= definition.operands[1];
    return vector;
  }
  // A float with a second operand has an encoding of its own, and little arithmetic.
  const bool is_float = definition.op == Op::OpTypeFloat && definition.operands.size() == 1;
  if (!is_float && definition.op != Op::OpTypeInt) return {};
  return {1, definition.operands[0], is_float};
}

std::optional<std::uint64_t> Code::bits(Id constant) const {
  const auto& [op, type, id, words] = (*this)[constant];
  if (op == Op::OpConstantNull) return 0;
  if (op != Op::OpConstant) return std::nullopt;
  return words[0] | (words.size() > 1 ? std::uint64_t{words[1]} << 32 : 0);
}

std::optional<double> Code::number(Id constant) const {
  const Instruction& definition = (*this)[constant];
  const Shape scalar = shape(definition.type);
  if ((definition.op != Op::OpConstant && definition.op != Op::OpSpecConstant) ||
      scalar.lanes == 0) {
    return std::nullopt;
  }
  Field field{.bits = static_cast<std::uint8_t>(scalar.bits)};
  if (!scalar.is_float) {
    field.encoding = type_of(constant).operands[1] != 0 ? Encoding::Int : Encoding::Uint;
  }
  return load(std::as_bytes(std::span(definition.operands)), field);
}

bool Code::is_constant(Id id) const {
  const Op op = (*this)[id].op;
  return op >= Op::OpConstantTrue && op <= Op::OpConstantNull;
}

std::optional<std::uint32_t> Code::decoration(Id target, spv::Decoration kind,
                                              std::optional<std::uint32_t> member) const {
  const std::size_t at = member ? 2 : 1;
  for (auto [note, end] = notes_.equal_range(target); note != end; ++note) {
    const Words& operands = note->second->operands;
    if (note->second->op != (member ? Op::OpMemberDecorate : Op::OpDecorate) ||
        (member && operands[1] != *member) || operands[at] != word_of(kind)) {
      continue;
    }
    return at + 1 < operands.size() ? operands[at + 1] : 0;
  }
  return std::nullopt;
}

std::string_view Code::name(Id id) const {
  for (auto [note, end] = notes_.equal_range(id); note != end; ++note) {
    if (note->second->op == Op::OpName) return note->second->text(1);
  }
  return {};
}

bool Code::has_capability(std::uint32_t capability) const {
  return std::ranges::any_of(head(), [&](const Instruction& instruction) {
    return instruction.op == Op::OpCapability && instruction.operands[0] == capability;
  });
}

std::uint32_t Code::glsl(const Instruction& instruction) const {
  const bool matches =
      instruction.op == Op::OpExtInst && (*this)[instruction.operands[0]].text(0) == "GLSL.std.450";
  return matches ? instruction.operands[1] : 0;
}

bool Code::is_debug(const Instruction& instruction) const {
  if (instruction.op == Op::OpLine || instruction.op == Op::OpNoLine) return true;
  // Older SPIRV-Headers lack OpExtInstWithForwardRefsKHR, which only such sets may use.
  constexpr Op kWithForwardReferences{4433};
  if (instruction.op != Op::OpExtInst) return instruction.op == kWithForwardReferences;
  const std::string_view set = (*this)[instruction.operands[0]].text(0);
  return set.starts_with("NonSemantic.") || set.find("DebugInfo") != std::string_view::npos;
}

Id Code::part_of(Id aggregate, Id index) const {
  const Instruction& type = (*this)[aggregate];
  if (type.operands.empty()) return 0;
  return type.operands.at(type.op == Op::OpTypeStruct ? (*this)[index].operands.at(0) : 0);
}

bool is_access_chain(const Instruction& instruction) {
  return instruction.op == Op::OpAccessChain || instruction.op == Op::OpInBoundsAccessChain;
}

}  // namespace sinter::device
