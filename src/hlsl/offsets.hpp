// The offset of an image access. Vulkan wants it constant, except on a gather.
#pragma once

#include <bit>

#include "ir/module.hpp"
#include "ir/types.hpp"
#include "support/bit_mask.hpp"

namespace sinter::hlsl {

/// The Offset among an instruction's image operands, or null. Its one literal is then their mask.
inline ir::Value offset_of(const ir::Module& module, const ir::Inst& inst) {
  using enum grammar::ImageOperands;
  constexpr uint32_t kWithLaterOperand =
      mask_of(ConstOffsets, Sample, MinLod, MakeTexelAvailable, MakeTexelVisible, Offsets);
  if (inst.literal_count != 1 || inst.operand_count == 0 || inst.op == ir::Op::CompositeInsert ||
      (inst.literal(0) & mask_of(Offset)) == 0 ||
      !ir::is_handle(module[module[inst.operand(0)].type])) {
    return {};
  }
  const auto later = static_cast<uint32_t>(std::popcount(inst.literal(0) & kWithLaterOperand));
  return later < inst.operand_count ? inst.operand(inst.operand_count - 1 - later) : ir::Value();
}

/// The same, if it should be a ConstOffset.
inline ir::Value illegal_offset_of(const ir::Module& module, const ir::Inst& inst) {
  using enum ir::Op;
  const bool is_gather = inst.op == ImageGather || inst.op == ImageDrefGather ||
                         inst.op == ImageSparseGather || inst.op == ImageSparseDrefGather;
  return is_gather ? ir::Value() : offset_of(module, inst);
}

}  // namespace sinter::hlsl
