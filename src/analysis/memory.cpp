#include "analysis/memory.hpp"

#include "analysis/aliasing.hpp"
#include "ir/decorations.hpp"
#include "ir/types.hpp"
#include "ir/walk.hpp"
#include "support/bit_mask.hpp"

namespace sinter::analysis {

using namespace ir;
using grammar::Decoration;
using grammar::StorageClass;

namespace {

/// A demote changes the first, and reporting an intersection the second.
bool is_changing_built_in(const Module& module, Value input) {
  const std::optional<grammar::BuiltIn> which = built_in_of(module, input);
  return which == grammar::BuiltIn::HelperInvocation || which == grammar::BuiltIn::RayTmaxKHR;
}

}  // namespace

bool is_plain_variable(const Module& module, const Inst& variable) {
  for (const Value annotation : module.list(variable.decorations)) {
    // The last two describe the pointer that it holds.
    const Decoration decoration = decoration_of(module[annotation].spec());
    if (decoration != Decoration::NonWritable && decoration != Decoration::Alignment &&
        decoration != Decoration::AliasedPointer && decoration != Decoration::RestrictPointer) {
      return false;
    }
  }
  return true;
}

bool is_volatile(const Module& module, Value pointer) {
  const Value root = root_of(module, pointer);
  return module[root].op != Op::Variable || has_decoration(module, root, Decoration::Volatile) ||
         facts(module, pointee_of(module, root)).has_volatile_member;
}

bool has_effects(const Module& module, const Inst& inst) {
  if (!inst.has({Trait::Reads, Trait::Writes}) || inst.op == Op::Variable) return false;
  if (inst.op == Op::Load) return !is_plain_access(module, inst.spec());
  if (inst.op == Op::ImageRead || inst.op == Op::ImageSparseRead) {
    using enum grammar::ImageOperands;
    constexpr uint32_t kOrdered = mask_of(VolatileTexel, MakeTexelVisible);
    return module.features.has(Feature::Volatile) ||
           (inst.literal_count != 0 && (inst.literal(0) & kOrdered) != 0);
  }
  return inst.has(Trait::Writes);
}

bool may_write_buffers(const Module& module, const Inst& inst) {
  if (!inst.has(Trait::Writes) || inst.has(Trait::Terminator) || inst.is_construct()) return false;
  const auto is_shared = [&](Value pointer) {
    return address_of(module, pointer).space >= Space::Buffer;
  };
  switch (inst.op) {
    case Op::Store:
    case Op::CopyMemory: return is_shared(inst.pointer());
    case Op::GlslModf:
    case Op::GlslFrexp: return is_shared(inst.operands().back());
    case Op::FunctionCall: return !module[module[inst.callee()].body()].first;
    case Op::ControlBarrier:
    case Op::DemoteToHelperInvocation:
    case Op::EmitVertex:
    case Op::EndPrimitive: return false;
    default: return true;
  }
}

bool may_write_buffers(const Module& module) {
  return any_inst(module, [&](const Inst& inst) { return may_write_buffers(module, inst); });
}

// NonWritable alone is not enough: programs bind one buffer twice without saying Aliased.
bool is_declared_unchanging(const Module& module, Value variable) {
  return has_decoration(module, variable, Decoration::NonWritable) &&
         has_decoration(module, variable, Decoration::Restrict);
}

bool ConstantMemory::is_constant_load(const InstSpec& spec) {
  if (spec.op != Op::Load || !is_plain_access(module_, spec)) return false;
  switch (storage_of(module_, spec.operands[0])) {
    case StorageClass::UniformConstant:
    case StorageClass::PushConstant:
    case StorageClass::ShaderRecordBufferKHR: return true;
    case StorageClass::Input:
    case StorageClass::Uniform:
    case StorageClass::StorageBuffer: break;
    default: return false;
  }
  const Value root = root_of(module_, spec.operands[0]);
  if (variables_.get(root) == Answer::Unknown) {
    variables_[root] = is_constant_variable(root) ? Answer::Constant : Answer::Mutable;
  }
  return variables_.get(root) == Answer::Constant;
}

bool ConstantMemory::is_constant_variable(Value variable) {
  if (module_[variable].op != Op::Variable) return false;
  const StorageClass storage = module_[variable].storage_class();
  if (storage == StorageClass::Input) return !is_changing_built_in(module_, variable);
  if (is_uniform_buffer(module_, variable)) {
    return !has_decoration(module_, variable, Decoration::Aliased);
  }
  if (module_.features.has(Feature::Coherent)) return false;
  if (is_declared_unchanging(module_, variable)) return true;
  if (!writes_buffers_) writes_buffers_ = may_write_buffers(module_);
  return !*writes_buffers_;
}

}  // namespace sinter::analysis
