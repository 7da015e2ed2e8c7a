#include "analysis/speculation.hpp"

#include "analysis/cost.hpp"
#include "ir/types.hpp"

namespace sinter::analysis {

using namespace ir;
using grammar::StorageClass;

namespace {

bool has_fixed_path(const Module& module, const Inst& chain) {
  return is_fixed_path(module, pointee_of(module, chain.pointer()), chain.indices());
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
  return cost_of(module_, inst);
}

}  // namespace sinter::analysis
