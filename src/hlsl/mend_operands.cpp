// Bindings and inputs never change, so a value that was loaded from one stands for its address:
//
//     extract (load T), 2              =>     load T[2]
//     texel_pointer (load I), xy       =>     texel_pointer I, xy
//     interpolate (load v).zy          =>     (interpolate v).zy

#include <bit>
#include <vector>

#include "analysis/lanes.hpp"
#include "analysis/memory.hpp"
#include "hlsl/steps.hpp"
#include "ir/builder.hpp"
#include "ir/constants.hpp"
#include "ir/walk.hpp"
#include "stage/variables.hpp"
#include "support/bit_mask.hpp"
#include "support/failure.hpp"

namespace sinter::hlsl {
namespace {

using namespace ir;
using grammar::StorageClass;

/// Folding leaves few steps between a load and a part of its value.
constexpr int kMaxDepth = 6;

class OperandMender {
 public:
  OperandMender(Module& module, const Resources& resources)
      : module_(module), resources_(resources) {}

  void visit(Value value, const Inst& inst) {
    builder_.move_before(value);
    if (inst.op == Op::CompositeExtract && resources_.are_in(inst.type)) {
      const Value pointer = address_of(value, StorageClass::UniformConstant, 0);
      if (pointer) module_.define(value, {Op::Load, inst.type, {pointer}});
    } else if (needs_original(inst.op) && !pointee_of(module_, inst.operand(0))) {
      if (stage::is_interpolation(inst.op)) {
        return module_.replace(value, interpolate(inst, inst.operand(0), 0));
      }
      const Value image = address_of(inst.operand(0), StorageClass::UniformConstant, 0);
      if (!image) invalid("cannot legalise: the image of an atomic operation is not one binding");
      module_.set_operand(value, 0, image);
    } else if (inst.literal_count == 1 && inst.operand_count != 0 &&
               is_handle(module_[module_[inst.operand(0)].type]) &&
               inst.op != Op::CompositeInsert) {
      spell_constant_offset(value, inst);
    }
    // The compiler could not see through the copies to mark these.
    if (inst.op == Op::SampledImage || inst.op == Op::ImageTexelPointer) {
      for (const Value operand : inst.operands().first(inst.op == Op::SampledImage ? 2 : 1)) {
        module_.edit(value).flags |= module_[operand].flags & Flag::NonUniform;
      }
    }
  }

 private:
  /// Where in `storage` a value was loaded from, or null.
  Value address_of(Value value, StorageClass storage, int depth) {
    const Inst& inst = module_[value];
    if (inst.op == Op::Load) {
      return analysis::storage_of(module_, inst.pointer()) == storage ? inst.pointer() : Value();
    }
    if (depth == kMaxDepth || (inst.op != Op::CompositeExtract && inst.op != Op::CopyObject)) {
      return {};
    }
    std::vector<Value> operands = {address_of(inst.operand(0), storage, depth + 1)};
    if (!operands[0]) return {};
    for (const uint32_t index : inst.literals()) operands.push_back(make_uint(module_, index));
    const Flags flags = (inst.flags | module_[operands[0]].flags) & Flag::NonUniform;
    return builder_.insert(
        {Op::AccessChain, pointer_type(module_, storage, inst.type), operands, {}, flags});
  }

  /// Interpolation works lane by lane, so it may come before whatever only moves lanes.
  Value interpolate(const Inst& interpolation, Value value, int depth) {
    const Inst& inst = module_[value];
    if (inst.op == Op::Undef) return value;
    if (const Value input = address_of(value, StorageClass::Input, 0)) {
      std::vector<Value> operands(interpolation.operands().begin(), interpolation.operands().end());
      operands[0] = input;
      return builder_.insert({interpolation.op, inst.type, operands, {}, interpolation.flags});
    }
    if (!analysis::only_copies(inst.op) || depth == kMaxDepth ||
        facts(module_, inst.type).kind != ScalarKind::Float) {
      invalid("cannot legalise: a value that is interpolated is not an input");
    }
    std::vector<Value> parts;
    for (const Value part : inst.operands()) {
      parts.push_back(interpolate(interpolation, part, depth + 1));
    }
    return builder_.insert({inst.op, inst.type, parts, inst.literals(), inst.flags});
  }

  /// Vulkan takes Offset only on a gather. ConstOffset has the same place among the operands.
  void spell_constant_offset(Value value, const Inst& access) {
    using enum grammar::ImageOperands;
    constexpr uint32_t kWithLaterOperand =
        mask_of(ConstOffsets, Sample, MinLod, MakeTexelAvailable, MakeTexelVisible, Offsets);
    const uint32_t mask = access.literal(0);
    const auto later = static_cast<uint32_t>(std::popcount(mask & kWithLaterOperand));
    if ((mask & mask_of(Offset)) == 0 || later >= access.operand_count) return;
    const Value offset = access.operand(access.operand_count - 1 - later);
    if (!module_.is_global(offset) || module_[offset].op == Op::Undef) return;
    module_.define(
        value, {access.op, access.type, access.operands(), {mask ^ mask_of(Offset, ConstOffset)}});
  }

  Module& module_;
  const Resources& resources_;
  Builder builder_{module_};
};

}  // namespace

void mend_operands(Module& module, const Resources& resources) {
  OperandMender mender(module, resources);
  ir::rewrite(module, [&](Value value, const Inst& inst) { mender.visit(value, inst); });
}

}  // namespace sinter::hlsl
