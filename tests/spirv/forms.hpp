// Looks in a binary's words, with nothing of Sinter's, for the forms that can be avoided.
#pragma once

#include <spirv/unified1/GLSL.std.450.h>
#include <cstdint>
#include <map>
#include <set>

#include "tests/spirv/binary.hpp"

namespace sinter::test {

class FormScanner {
 public:
  explicit FormScanner(const Words& module) {
    for (const Instruction& inst : instructions_of(module)) scan(inst.op, inst.operands);
  }

  std::uint64_t found = 0;

 private:
  void scan(spv::Op op, const Words& words) {
    using namespace spv;
    if (op == OpExtInstImport && words[1] == 0x4C534C47) glsl_ = words[0];
    if (op == OpTypeInt) signs_[words[0]] = words[2];
    if (op == OpTypeVector && signs_.contains(words[1])) signs_[words[0]] = signs_[words[1]];
    if (op == OpTypeStruct || op == OpTypeArray) aggregates_.insert(words[0]);
    const bool has_type = op != OpTypeVector && op != OpTypeArray && op != OpTypeStruct &&
                          op != OpTypeFunction && op != OpTypeRuntimeArray && op != OpName &&
                          op != OpDecorate && words.size() >= 2 && signs_.contains(words[0]);
    if (has_type && op != OpTypeInt && op != OpStore && op != OpSwitch) {
      value_signs_[words[1]] = signs_[words[0]];
    }

    if (op == OpSwitch && words.size() == 2) found |= kAvoidDefaultSwitch;
    if (op == OpUndef || (op == OpVectorShuffle && std::ranges::count(words, UINT32_MAX) != 0)) {
      found |= kAvoidUndef;
    }
    if ((op == OpPhi || op == OpSelect) && aggregates_.contains(words[0])) found |= kAvoidStructPhi;
    if ((op >= OpSNegate && op <= OpSMod) || (op >= OpIEqual && op <= OpSLessThanEqual) ||
        (op >= OpShiftRightLogical && op <= OpBitCount)) {
      compare_signs(words, 2);
    } else if (op == OpExtInst && words[2] == glsl_ &&
               ((words[3] >= GLSLstd450FMin && words[3] <= GLSLstd450SClamp) ||
                (words[3] >= GLSLstd450FindILsb && words[3] <= GLSLstd450FindUMsb))) {
      compare_signs(words, 4);
    }
  }

  void compare_signs(const Words& words, std::size_t first_operand) {
    std::set<std::uint32_t> signs;
    for (std::size_t i = 1; i < words.size(); i = std::max(i + 1, first_operand)) {
      if (value_signs_.contains(words[i])) signs.insert(value_signs_[words[i]]);
    }
    if (signs.size() > 1) found |= kAvoidMixedSign;
  }

  std::uint32_t glsl_ = 0;
  /// Of integer types, and of their values.
  std::map<std::uint32_t, std::uint32_t> signs_;
  std::map<std::uint32_t, std::uint32_t> value_signs_;
  std::set<std::uint32_t> aggregates_;
};

inline constexpr std::uint64_t kEveryForm =
    kAvoidDefaultSwitch | kAvoidUndef | kAvoidStructPhi | kAvoidMixedSign;

/// As for `Options::avoid`.
inline std::uint64_t forms_in(const Words& module) { return FormScanner(module).found; }

}  // namespace sinter::test
