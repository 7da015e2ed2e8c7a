#include "analysis/memory.hpp"

#include "ir/decorations.hpp"
#include "ir/types.hpp"

namespace sinter::analysis {

using namespace ir;
using grammar::Decoration;
using grammar::StorageClass;

namespace {

bool is_constant_variable(const Module& module, Value variable) {
  if (module[variable].op != Op::Variable) return false;
  if (module[variable].storage_class() == StorageClass::Uniform) {
    return !is_buffer_block(module, variable) &&
           !has_decoration(module, variable, Decoration::Aliased);
  }
  // A demote changes the first, and reporting an intersection the second.
  const std::optional<Words> built_in = find_decoration(module, variable, Decoration::BuiltIn);
  return !built_in || (grammar::BuiltIn{built_in->front()} != grammar::BuiltIn::HelperInvocation &&
                       grammar::BuiltIn{built_in->front()} != grammar::BuiltIn::RayTmaxKHR);
}

}  // namespace

bool is_buffer_block(const Module& module, Value variable) {
  Value type = pointee_of(module, variable);
  for (uint32_t depth = 0; depth < kMaxTypeDepth; ++depth) {
    if (module[type].op != Op::TypeArray && module[type].op != Op::TypeRuntimeArray) break;
    type = module[type].operand(0);
  }
  return has_decoration(module, type, Decoration::BufferBlock);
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
    constexpr uint32_t kOrdered =
        static_cast<uint32_t>(VolatileTexel) | static_cast<uint32_t>(MakeTexelVisible);
    return module.features.has(Feature::Volatile) ||
           (inst.literal_count != 0 && (inst.literal(0) & kOrdered) != 0);
  }
  return inst.has(Trait::Writes);
}

bool ConstantMemory::is_constant_load(const InstSpec& spec) {
  if (spec.op != Op::Load || !is_plain_access(module_, spec)) return false;
  switch (storage_of(module_, spec.operands[0])) {
    case StorageClass::UniformConstant:
    case StorageClass::PushConstant:
    case StorageClass::ShaderRecordBufferKHR: return true;
    case StorageClass::Input:
    case StorageClass::Uniform: break;
    default: return false;
  }
  const Value root = root_of(module_, spec.operands[0]);
  Answer& answer = variables_[root];
  if (answer == Answer::Unknown) {
    answer = is_constant_variable(module_, root) ? Answer::Constant : Answer::Mutable;
  }
  return answer == Answer::Constant;
}

}  // namespace sinter::analysis
