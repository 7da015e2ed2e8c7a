#include "device/verify/pin.hpp"

#include <set>

#include "device/instructions.hpp"

namespace sinter::device {
namespace {

using enum spv::Op;

/// Older SPIRV-Headers lack this capability.
constexpr std::uint32_t kFloatControls2 = 6029;

bool is_pin(std::uint32_t decoration) {
  return spv::Decoration{decoration} == spv::Decoration::NoContraction ||
         spv::Decoration{decoration} == spv::Decoration::Invariant;
}

}  // namespace

bool has_pins(std::span<const std::uint32_t> spirv) {
  bool found = false;
  for_each_instruction(spirv, [&](spv::Op op, Operands operands) {
    found |= (op == OpCapability && operands[0] == kFloatControls2) ||
             (op == OpDecorate && is_pin(operands[1])) ||
             (op == OpMemberDecorate && is_pin(operands[2]));
  });
  return found;
}

std::vector<std::uint32_t> with_pins(std::span<const std::uint32_t> spirv) {
  std::set<std::uint32_t> float_types;
  std::vector<std::uint32_t> pins;
  // Decorations end where types begin.
  const std::uint32_t* first_type = nullptr;
  for_each_instruction(spirv, [&](spv::Op op, Operands operands) {
    if (first_type == nullptr && op >= OpTypeVoid && op <= OpTypeForwardPointer) {
      first_type = operands.data() - 1;
    }
    const bool has_parts = op == OpTypeVector || op == OpTypeMatrix;
    if (op == OpTypeFloat || (has_parts && float_types.contains(operands[1]))) {
      float_types.insert(operands[0]);
    }
    const bool computes = (op >= OpFNegate && op <= OpDot) || op == OpExtInst;
    if (computes && float_types.contains(operands[0])) {
      append(pins, OpDecorate,
             {operands[1], static_cast<std::uint32_t>(spv::Decoration::NoContraction)});
    }
  });
  std::vector<std::uint32_t> pinned(spirv.begin(), spirv.end());
  if (!pins.empty()) {
    pinned.insert(pinned.begin() + (first_type - spirv.data()), pins.begin(), pins.end());
  }
  return pinned;
}

}  // namespace sinter::device
