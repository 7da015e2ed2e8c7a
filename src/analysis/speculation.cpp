#include "analysis/speculation.hpp"

#include <algorithm>

#include "ir/constants.hpp"
#include "ir/types.hpp"

namespace sinter::analysis {

using namespace ir;
using grammar::StorageClass;

namespace {

constexpr uint32_t kTranscendental = 4;

uint32_t scalars_in(const Module& module, Value type) {
  const Inst& inst = module[type];
  if (inst.op == Op::TypeMatrix) return inst.literal(0) * facts(module, inst.operand(0)).lanes;
  // Something of unknown size counts as large.
  return facts(module, type).lanes != 0 ? facts(module, type).lanes : 16;
}

uint32_t arithmetic_cost(const Module& module, const Inst& inst) {
  uint32_t width = scalars_in(module, inst.type);
  switch (inst.op) {
    case Op::CompositeExtract:
    case Op::CompositeConstruct:
    case Op::CompositeInsert:
    case Op::VectorShuffle:
    case Op::CopyObject:
    case Op::Transpose:
    case Op::Bitcast:
    case Op::FNegate:
    case Op::GlslFAbs:
    case Op::LogicalNot: return 0;
    default: break;
  }
  for (const Value operand : inst.operands()) {
    width = std::max(width, scalars_in(module, module[operand].type));
  }
  return inst.has(Trait::Costly) ? kTranscendental * width : width;
}

bool has_fixed_path(const Module& module, const Inst& chain) {
  Value type = pointee_of(module, chain.pointer());
  for (const Value index : chain.indices()) {
    const uint64_t member = known_index(module, index).value_or(UINT64_MAX);
    if (member >= member_count(module, type).value_or(0)) return false;
    type = member_type(module, type, member);
  }
  return true;
}

}  // namespace

// A buffer may be bound short, or not at all, if the shader never gets to read it. An array of
// inputs may be longer than the primitive.
bool Speculation::is_always_in_bounds(Value pointer) const {
  const Inst& inst = module_[pointer];
  const Value root = inst.is_access_chain() ? inst.pointer() : pointer;
  if (module_[root].op != Op::Variable) return false;
  if (root != pointer && !has_fixed_path(module_, inst)) return false;
  const Inst& contents = module_[pointee_of(module_, root)];
  switch (module_[root].storage_class()) {
    case StorageClass::PushConstant: return true;
    case StorageClass::Input: return contents.op != Op::TypeArray;
    // The writer loads a handle only where it is used.
    case StorageClass::UniformConstant: return is_handle(contents);
    default: return false;
  }
}

std::optional<uint32_t> Speculation::cost(const Inst& inst) {
  if (!is_movable(inst)) return std::nullopt;
  if (inst.op == Op::Load) {
    return is_always_in_bounds(inst.pointer()) ? std::optional(0) : std::nullopt;
  }
  if (inst.is_access_chain())
    return has_fixed_path(module_, inst) ? std::optional(0) : std::nullopt;
  // As for ConvertUToPtr, the bits must have come from a pointer of that storage class.
  const bool makes_pointer = inst.op == Op::Bitcast && is_pointer(module_[inst.type]);
  if (inst.is_guarded() || makes_pointer) return std::nullopt;
  return arithmetic_cost(module_, inst);
}

}  // namespace sinter::analysis
