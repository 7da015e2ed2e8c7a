#include "device/stats/size.hpp"

#include <spirv/unified1/spirv.hpp11>

#include <algorithm>
#include <string_view>
#include <vector>

namespace sinter::device {
namespace {

using Instruction = std::span<const std::uint32_t>;

constexpr std::size_t kHeaderWords = 5;
/// OpExtInstWithForwardRefsKHR, which older headers lack.
constexpr auto kOpExtInstWithForwardRefs = static_cast<spv::Op>(4433);

spv::Op opcode(Instruction words) { return static_cast<spv::Op>(words[0] & spv::OpCodeMask); }

std::string_view literal(const std::uint32_t& first) {
  return reinterpret_cast<const char*>(&first);
}

bool is_semantic(Instruction words, std::vector<std::uint32_t>& non_semantic_sets) {
  if (opcode(words) == spv::Op::OpExtInst || opcode(words) == kOpExtInstWithForwardRefs) {
    const std::uint32_t set = words[3];
    return std::count(non_semantic_sets.begin(), non_semantic_sets.end(), set) == 0;
  }
  switch (opcode(words)) {
    case spv::Op::OpExtInstImport:
      if (!literal(words[2]).starts_with("NonSemantic.")) return true;
      non_semantic_sets.push_back(words[1]);
      return false;
    case spv::Op::OpExtension: return literal(words[1]) != "SPV_KHR_non_semantic_info";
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
  for (auto rest = module.subspan(kHeaderWords); !rest.empty();) {
    const Instruction words = rest.first(rest[0] >> spv::WordCountShift);
    rest = rest.subspan(words.size());
    if (!is_semantic(words, non_semantic_sets)) continue;
    size.bytes += words.size_bytes();
    if (opcode(words) == spv::Op::OpFunctionEnd) in_function = false;
    if (in_function) ++size.instructions;
    if (opcode(words) == spv::Op::OpFunction) in_function = true;
  }
  return size;
}

}  // namespace sinter::device
