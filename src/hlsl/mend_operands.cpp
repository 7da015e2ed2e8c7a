// Bindings and inputs never change, so a value that was loaded from one stands for its address:
//
//     extract (load T), 2              =>     load T[2]
//     texel_pointer (load I), xy       =>     texel_pointer I, xy
//     interpolate (load v).zy          =>     (interpolate v).zy

#include <vector>

#include "analysis/lanes.hpp"
#include "analysis/memory.hpp"
#include "hlsl/offsets.hpp"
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
    } else if (const Value offset = offset_of(module_, inst)) {
      spell_if_constant(value, inst, offset);
    } else if (inst.op >= Op::AtomicExchange && inst.op <= Op::AtomicXor) {
      return match_signedness(value, inst);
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

  /// ConstOffset has the same place among the operands.
  void spell_if_constant(Value value, const Inst& access, Value offset) {
    using enum grammar::ImageOperands;
    if (!module_.is_global(offset) || module_[offset].op == Op::Undef) return;
    const uint32_t mask = access.literal(0) ^ mask_of(Offset, ConstOffset);
    module_.define(value, {access.op, access.type, access.operands(), {mask}});
  }

  /// glslang does not convert the `int` that is added to the `uint` of a byte address buffer.
  void match_signedness(Value value, const Inst& atomic) {
    const Value type = pointee_of(module_, atomic.operand(0));
    const auto differs_in_sign = [&](Value other) {
      const TypeFacts a = facts(module_, type);
      const TypeFacts b = facts(module_, other);
      return other != type && a.kind == ScalarKind::Int && b.kind == ScalarKind::Int &&
             a.width == b.width && a.lanes == b.lanes;
    };
    // After the pointer, the scope and the semantics.
    const uint32_t first_value = atomic.op == Op::AtomicCompareExchange ? 4 : 3;
    for (uint32_t i = first_value; i < atomic.operand_count; ++i) {
      if (!differs_in_sign(module_[atomic.operand(i)].type)) continue;
      module_.set_operand(value, i, builder_.build(Op::Bitcast, type, {atomic.operand(i)}));
    }
    if (!differs_in_sign(atomic.type)) return;
    InstSpec spec = atomic.spec();
    spec.type = type;
    module_.replace(value, builder_.build(Op::Bitcast, atomic.type, {builder_.insert(spec)}));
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
