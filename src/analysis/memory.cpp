#include "analysis/memory.hpp"

#include "analysis/aliasing.hpp"
#include "ir/decorations.hpp"
#include "ir/types.hpp"
#include "ir/walk.hpp"

namespace sinter::analysis {

using namespace ir;
using grammar::Decoration;
using grammar::StorageClass;

namespace {

/// A demote changes the first, and reporting an intersection the second.
bool is_changing_built_in(const Module& module, Value input) {
  const std::optional<Words> built_in = find_decoration(module, input, Decoration::BuiltIn);
  return built_in && (grammar::BuiltIn{built_in->front()} == grammar::BuiltIn::HelperInvocation ||
                      grammar::BuiltIn{built_in->front()} == grammar::BuiltIn::RayTmaxKHR);
}

bool may_write_buffers(const Module& module, const Inst& inst) {
  if (!inst.has(Trait::Writes) || inst.has(Trait::Terminator) || inst.op == Op::FunctionCall) {
    return false;
  }
  return inst.op != Op::Store || address_of(module, inst.pointer()).space >= Space::Buffer;
}

}  // namespace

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
  const auto has = [&](Decoration decoration) {
    return has_decoration(module_, variable, decoration);
  };
  if (storage == StorageClass::Uniform &&
      !facts(module_, pointee_of(module_, variable)).is_buffer_block) {
    return !has(Decoration::Aliased);
  }
  // NonWritable alone is not enough: programs bind one buffer twice without saying Aliased.
  if (module_.features.has(Feature::Coherent)) return false;
  return (has(Decoration::NonWritable) && has(Decoration::Restrict)) || !module_writes_buffers();
}

bool ConstantMemory::module_writes_buffers() {
  if (!writes_buffers_) {
    bool writes = false;
    for (const Value function : module_.insts(Section::Functions)) {
      if (module_[function].op != Op::Function) continue;
      const RegionId body = module_[function].body();
      writes = writes || !module_[body].first;
      walk(module_, body, [&](Value /*value*/, const Inst& inst) {
        writes = writes || may_write_buffers(module_, inst);
      });
    }
    writes_buffers_ = writes;
  }
  return *writes_buffers_;
}

}  // namespace sinter::analysis
