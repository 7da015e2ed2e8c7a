#include "verify/constants.hpp"

#include <algorithm>
#include <cstring>
#include <set>

#include "verify/editor.hpp"

namespace sinter::device {
namespace {

Words with_defaults(std::span<const std::uint32_t> spirv, const SpecializationData& values) {
  using enum spv::Op;
  const Code code(spirv);
  return Editor::rewrite(code, [&](Editor& /*out*/, Instruction& constant) {
    const auto entry =
        std::ranges::find(values.entries, code.decoration(constant.id, spv::Decoration::SpecId),
                          &VkSpecializationMapEntry::constantID);
    if (entry == values.entries.end()) return;
    std::uint64_t bits = 0;
    std::memcpy(&bits, &values.data[entry->offset], entry->size);
    if (constant.op != OpSpecConstant) {
      constant.op = bits != 0 ? OpSpecConstantTrue : OpSpecConstantFalse;
      return;
    }
    // A narrow signed literal is extended to fill its word.
    const Instruction& type = code[constant.type];
    const bool is_signed = type.op == OpTypeInt && type.operands[1] != 0;
    if (is_signed && bits >> (type.operands[0] - 1) != 0) bits |= ~0ULL << (type.operands[0] - 1);
    constant.operands.front() = static_cast<std::uint32_t>(bits);
    if (constant.operands.size() > 1) constant.operands[1] = static_cast<std::uint32_t>(bits >> 32);
  });
}

void mark_shapes(Binary& binary) {
  using enum spv::Op;
  if (binary.reflection.spec_constants.empty()) return;
  const Code code(binary.spirv);
  std::set<Id> shapes;
  for (const auto& [op, type, id, operands] : code.body()) {
    const bool reduces = op >= OpGroupNonUniformIAdd && op <= OpGroupNonUniformLogicalXor;
    if (reduces && operands.size() == 4) shapes.insert(operands.back());
  }
  // Definitions precede uses, so a walk from the end meets each constant after all that need it.
  for (auto global = code.globals().rbegin(); global != code.globals().rend(); ++global) {
    const auto& [op, type, id, operands] = *global;
    if (op == kOpTypeCooperativeMatrix) shapes.insert(operands.begin(), operands.end());
    if (!shapes.contains(id)) continue;
    if (op == OpSpecConstantOp) shapes.insert(operands.begin() + 1, operands.end());
    for (auto& constant : binary.reflection.spec_constants) {
      constant.sets_size |= code.decoration(id, spv::Decoration::SpecId) == constant.id;
    }
  }
}

}  // namespace

Result<void> set_defaults(Sides& sides, const Frozen& frozen) {
  // BEFORE alone need have the names.
  const SpecializationData values = make_specialization(stages_of(sides.front()), frozen, 0);
  for (std::vector<Binary>& side : sides) {
    for (Binary& binary : side) {
      if (!values.entries.empty()) {
        Result<Binary> changed = binary_of(with_defaults(binary.spirv, values));
        if (!changed) return changed.error();
        binary = *std::move(changed);
      }
      mark_shapes(binary);
    }
  }
  return {};
}

Words with_plain_constants(std::span<const std::uint32_t> spirv) {
  return or_unsupported(
      optimize(std::as_bytes(spirv), {.level = Level::None, .freeze_specialization = true}));
}

}  // namespace sinter::device
