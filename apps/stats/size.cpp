#include "stats/size.hpp"

#include "verify/code.hpp"

namespace sinter::device {
namespace {

bool is_semantic(const Code& code, const Instruction& instruction) {
  switch (instruction.op) {
    case spv::Op::OpExtInstImport: return !instruction.text(0).starts_with("NonSemantic.");
    case spv::Op::OpExtension: return instruction.text(0) != "SPV_KHR_non_semantic_info";
    case spv::Op::OpSourceContinued:
    case spv::Op::OpSource:
    case spv::Op::OpSourceExtension:
    case spv::Op::OpName:
    case spv::Op::OpMemberName:
    case spv::Op::OpString:
    case spv::Op::OpModuleProcessed: return false;
    default: return !code.is_debug(instruction);
  }
}

}  // namespace

Size measure(std::span<const std::uint32_t> module) {
  Size size{.bytes = module.first(kHeaderWords).size_bytes()};
  const Code code(module);
  bool in_function = false;
  for (const Instruction& instruction : code.all()) {
    if (!is_semantic(code, instruction)) continue;
    size.bytes += sizeof(std::uint32_t) * instruction.size();
    if (instruction.op == spv::Op::OpFunctionEnd) in_function = false;
    if (in_function) ++size.instructions;
    if (instruction.op == spv::Op::OpFunction) in_function = true;
  }
  return size;
}

}  // namespace sinter::device
