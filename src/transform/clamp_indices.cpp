//     a[i]   =>   a[min(uint(i), a.length() - 1)]
//
// One unsigned minimum also catches a negative index. `ranges` then drops those that cannot bind,
// and `simplify` shares the lengths, so neither is tried here.

#include "transform/clamp_indices.hpp"

#include <algorithm>
#include <optional>
#include <vector>

#include "ir/declarations.hpp"
#include "ir/decorations.hpp"
#include "ir/placement.hpp"
#include "ir/walk.hpp"
#include "stage/stage.hpp"
#include "support/failure.hpp"
#include "transform/chains.hpp"
#include "transform/non_uniform.hpp"

namespace sinter::transform {
namespace {

using namespace ir;
using stage::Term;

[[noreturn]] void refuse_unbounded(std::string_view what) {
  fail(ErrorKind::InvalidOption, "robust access cannot know the bounds of ", what);
}

/// How many invocations a patch has, if the module is one control stage that says so.
std::optional<uint32_t> patch_size_of(const Module& module) {
  const std::vector<Value> entry_points = declarations_of(module, Op::EntryPoint);
  if (entry_points.size() != 1 ||
      module[entry_points[0]].execution_model() != grammar::ExecutionModel::TessellationControl) {
    return std::nullopt;
  }
  const Value mode = find_mode(module, grammar::ExecutionMode::OutputVertices);
  return mode ? std::optional(module[mode].literal(1)) : std::nullopt;
}

class IndexClamper {
 public:
  explicit IndexClamper(Module& module)
      : module_(module),
        builder_(module),
        non_uniform_(module),
        patch_size_(patch_size_of(module)) {}

  void visit(Value value, const Inst& inst) {
    if (is_physical_pointer(module_[inst.type]))
      refuse_unbounded("a buffer that is reached by its address");
    builder_.move_before(value);
    switch (inst.op) {
      case Op::AccessChain:
      case Op::InBoundsAccessChain:
      case Op::UntypedAccessChainKHR:
      case Op::UntypedInBoundsAccessChainKHR:
        for_each_index(module_, inst, [&](uint32_t position, Value whole, uint64_t /*member*/) {
          if (module_[whole].op != Op::TypeStruct) clamp(value, position, whole);
        });
        break;
      case Op::VectorExtractDynamic:
      case Op::VectorInsertDynamic:
        clamp(value, inst.operand_count - 1, module_[inst.operand(0)].type);
        break;
      case Op::RawAccessChainNV:
        // With either of its flags, the device checks it.
        if (inst.literal_count != 0 && inst.literal(0) != 0) break;
        [[fallthrough]];
      case Op::PtrAccessChain:
      case Op::InBoundsPtrAccessChain:
      case Op::UntypedPtrAccessChainKHR:
      case Op::UntypedInBoundsPtrAccessChainKHR: refuse_unbounded("pointer arithmetic");
      case Op::CopyMemorySized: refuse_unbounded("a copy that is measured in bytes");
      default: break;
    }
  }

 private:
  /// Clamps the operand at `position`, which picks a part of `whole`.
  void clamp(Value user, uint32_t position, Value whole) {
    Term index(builder_, module_[user].operand(position));
    const std::optional<uint32_t> count = member_count(module_, whole);
    const std::optional<uint64_t> known = known_index(module_, index.value());
    const bool is_negative = known && sign_extend(*known, index.number().width) < 0;
    if (known && !is_negative && *known < count.value_or(1)) return;
    // GLSL and Metal let a control stage write its outputs only at that very index.
    if (patch_size_ && count >= patch_size_ && is_invocation_id(index.value())) return;
    const Flags flags = module_[index.value()].flags & Flag::NonUniform;
    // An index is signed, whatever its type says, and a narrow one may not hold the last.
    if (index.number().width < 32) {
      const Value wide = type_of(module_, stage::kInt);
      index = {builder_, builder_.build(Op::SConvert, wide, {index.value()})};
    }
    const Term last = count ? index.like(std::min<uint32_t>(*count - 1, INT32_MAX))
                            : (length_of(user, position, whole) - 1).to(index.number());
    const Value clamped =
        known && count
            ? last.value()
            : builder_.build(
                  {Op::GlslUMin, index.type(), {index.value(), last.value()}, {}, flags});
    module_.set_operand(user, position, clamped);
  }

  bool is_invocation_id(Value index) const {
    while (module_[index].op == Op::Bitcast) index = module_[index].operand(0);
    return module_[index].op == Op::Load &&
           built_in_of(module_, module_[index].pointer()) == grammar::BuiltIn::InvocationId;
  }

  /// One that is not a known constant. It is at least 1.
  Term length_of(Value user, uint32_t position, Value whole) {
    const Inst& type = module_[whole];
    switch (type.op) {
      case Op::TypeArray:
      case Op::TypeVectorIdEXT: return {builder_, type.operand(1)};
      case Op::TypeCooperativeMatrixKHR: return count(Op::CooperativeMatrixLengthKHR, {whole});
      case Op::TypeCooperativeMatrixNV: return count(Op::CooperativeMatrixLengthNV, {whole});
      case Op::TypeRuntimeArray: return max(bound_length(user, position), 1);
      default: refuse_unbounded("an array of payloads");
    }
  }

  /// Of the run-time array that a chain has reached before `position`. SPIR-V asks its block.
  Term bound_length(Value chain, uint32_t position) {
    while (module_[chain].is_access_chain() && position == 1) {
      chain = module_[chain].pointer();
      while (module_[chain].op == Op::CopyObject) chain = module_[chain].operand(0);
      position = module_[chain].operand_count;
    }
    const Inst& inst = module_[chain];
    const bool is_untyped = module_[inst.type].op == Op::TypeUntypedPointerKHR;
    if (!inst.is_access_chain() && !(is_untyped && position == 3))
      refuse_unbounded("an array of descriptors or a pointer that has no length");
    const Values lead = inst.operands().first(position - 1);
    const auto member =
        static_cast<uint32_t>(known_index(module_, inst.operand(position - 1)).value_or(0));
    if (is_untyped) {
      const Value base = builder_.keeping_non_uniform(lead[1], non_uniform_.flags_of(lead[1]));
      return count(Op::UntypedArrayLengthKHR, {lead[0], base}, {member});
    }
    Value block = stage::address(builder_, lead.front(), lead.subspan(1));
    if (block != lead.front()) {
      module_.edit(block).flags |= non_uniform_.flags_of(chain);
    } else {
      block = builder_.keeping_non_uniform(block, non_uniform_.flags_of(block));
    }
    return count(Op::ArrayLength, {block}, {member});
  }

  Term count(Op op, Values operands, Words literals = {}) {
    return {builder_, builder_.build(op, type_of(module_, stage::kUint), operands, literals)};
  }

  Module& module_;
  Builder builder_;
  const NonUniformPointers non_uniform_;
  const std::optional<uint32_t> patch_size_;
};

}  // namespace

void clamp_indices(Module& module) {
  IndexClamper clamper(module);
  walk(module, [&](Value value, const Inst& inst) { clamper.visit(value, inst); });
}

}  // namespace sinter::transform
