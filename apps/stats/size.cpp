#include "stats/size.hpp"

#include <spirv/unified1/spirv.hpp11>

#include <algorithm>
#include <string_view>
#include <vector>

#include "device/instructions.hpp"

namespace sinter::device {
namespace {

/// OpExtInstWithForwardRefsKHR, which older headers lack.
constexpr auto kOpExtInstWithForwardRefs = static_cast<spv::Op>(4433);

std::string_view literal(const std::uint32_t& first) {
  return reinterpret_cast<const char*>(&first);
}

bool is_semantic(spv::Op op, Operands operands, std::vector<std::uint32_t>& non_semantic_sets) {
  if (op == spv::Op::OpExtInst || op == kOpExtInstWithForwardRefs) {
    const std::uint32_t set = operands[2];
    return std::count(non_semantic_sets.begin(), non_semantic_sets.end(), set) == 0;
  }
  switch (op) {
    case spv::Op::OpExtInstImport:
      if (!literal(operands[1]).starts_with("NonSemantic.")) return true;
      non_semantic_sets.push_back(operands[0]);
      return false;
    case spv::Op::OpExtension: return literal(operands[0]) != "SPV_KHR_non_semantic_info";
    case spv::Op::OpSourceContinued:
    case spv::Op::OpSource:
    case spv::Op::OpSourceExtension:
    case spv::Op::OpName:
    case spv::Op::OpMemberName:
    case spv::Op::OpString:
    case spv::Op::OpLine:
    case spv::Op::OpNoLine:
    case spv::Op::OpModuleProcessed: return false;
    default: return true;
  }
}

}  // namespace

Size measure(std::span<const std::uint32_t> module) {
  Size size{.bytes = module.first(kHeaderWords).size_bytes()};
  std::vector<std::uint32_t> non_semantic_sets;
  bool in_function = false;
  for_each_instruction(module, [&](spv::Op op, Operands operands) {
    if (!is_semantic(op, operands, non_semantic_sets)) return;
    size.bytes += sizeof(std::uint32_t) + operands.size_bytes();
    if (op == spv::Op::OpFunctionEnd) in_function = false;
    if (in_function) ++size.instructions;
    if (op == spv::Op::OpFunction) in_function = true;
  });
  return size;
}

}  // namespace sinter::device
