#include "hlsl/resources.hpp"

#include <algorithm>
#include <bit>

#include "ir/declarations.hpp"
#include "ir/pointer_cast.hpp"
#include "ir/types.hpp"

namespace sinter::hlsl {

using namespace ir;
using grammar::StorageClass;

Resources::Resources(const Module& module)
    : module_(module),
      selects_workgroup_pointers_(has_capability(module, grammar::Capability::VariablePointers)) {
  for (const Value type : module.insts(Section::Globals)) {
    const Inst& inst = module[type];
    if ((inst.op == Op::TypeStruct || is_array(inst)) && facts(module, type).has_opaque_part &&
        std::ranges::any_of(inst.operands(), [&](Value part) { return are_in(part); })) {
      aggregates_.insert(type);
    }
  }
}

bool Resources::are_in(Value type) const {
  const Inst& inst = module_[type];
  if (inst.op != Op::TypePointer) {
    return is_handle(inst) || inst.op == Op::TypeAccelerationStructureKHR ||
           aggregates_.contains(type);
  }
  switch (inst.storage_class()) {
    case StorageClass::PhysicalStorageBuffer: return false;
    case StorageClass::StorageBuffer: return !module_.features.has(Feature::VariablePointers);
    case StorageClass::Workgroup: return !selects_workgroup_pointers_;
    default: return true;
  }
}

bool Resources::is_pointer_to_copy(Value type) const {
  const Inst& inst = module_[type];
  return inst.op == Op::TypePointer && is_unshared(inst.storage_class()) && are_in(inst.operand(0));
}

bool Resources::may_pass(Value argument) const {
  const Inst& inst = module_[argument];
  const Inst& type = module_[inst.type];
  if (!are_in(inst.type)) return true;
  if (type.op != Op::TypePointer || is_pointer_to_copy(inst.type)) return false;
  if (type.storage_class() == StorageClass::UniformConstant) return inst.op != kPointerCast;
  return (inst.op == Op::Variable || inst.op == Op::Param) &&
         (is_unshared(type.storage_class()) || type.storage_class() == StorageClass::Workgroup);
}

ResourcesAsData::ResourcesAsData(Module& module, const Resources& resources) : module_(module) {
  for (const Value type : module.insts(Section::Globals)) {
    if (resources.are_in(type)) types_.push_back(type);
  }
  set_is_data(true);
}

ResourcesAsData::~ResourcesAsData() { set_is_data(false); }

void ResourcesAsData::set_is_data(bool is_data) {
  for (const Value type : types_) {
    TypeFacts known = facts(module_, type);
    known.is_data = is_data;
    module_.edit(type).link = std::bit_cast<uint32_t>(known);
  }
}

}  // namespace sinter::hlsl
