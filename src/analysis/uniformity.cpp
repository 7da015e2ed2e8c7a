#include "analysis/uniformity.hpp"

#include <algorithm>

#include "analysis/memory.hpp"
#include "ir/edges.hpp"
#include "ir/types.hpp"
#include "ir/walk.hpp"
#include "support/stack.hpp"

namespace sinter::analysis {
namespace {

using namespace ir;
using grammar::StorageClass;

bool is_shared_by_all(StorageClass storage) {
  return storage == StorageClass::Uniform || storage == StorageClass::UniformConstant ||
         storage == StorageClass::PushConstant || storage == StorageClass::StorageBuffer;
}

class UniformityWalk {
 public:
  UniformityWalk(const Module& module, IdMap<Value, LaneMask>& lanes)
      : module_(module), lanes_(lanes) {}

  void visit(RegionId region) {
    if (stack_is_low()) return on_fresh_stack([&] { visit(region); });
    for (const Value value : module_.insts(region)) {
      const Inst& inst = module_[value];
      if (inst.op == Op::Jump) {
        edges_.add(value);
      } else if (inst.is_construct()) {
        for (const RegionId inner : module_.regions(inst)) visit(inner);
        if (inst.op == Op::If || inst.op == Op::Switch) visit_results(value, inst);
      } else if (inst.op != Op::Undef && memory_.is_function_of_operands(inst)) {
        lanes_[value] = uniform_lanes(inst);
      }
    }
  }

 private:
  bool is_uniform(Value value) const { return lanes_.get(value) == kAllLanes; }

  LaneMask uniform_lanes(const Inst& inst) const {
    LaneMask common = kAllLanes;
    for (const Value operand : inst.operands()) common &= lanes_.get(operand);
    if (common == kAllLanes) return common;
    if (!moves_lanes(module_, inst.spec()))
      return common != 0 && is_lanewise(module_, inst) ? common : 0;
    const uint32_t count = lane_count(module_, inst.type);
    LaneMask varying = 0;
    for (uint32_t i = 0; i < count; ++i) {
      const Lane source = source_of(module_, inst.spec(), i);
      if (source.value && (lanes_.get(source.value) & lane_bit(source.index)) == 0)
        varying |= lane_bit(i);
    }
    return varying == first_lanes(count) ? 0 : kAllLanes & ~varying;
  }

  /// All invocations take one way to the merge if only the condition chooses it.
  void visit_results(Value construct, const Inst& inst) {
    if (!is_uniform(inst.condition())) return;
    // A fall through may be conditional.
    for (const RegionId region : module_.regions(inst)) {
      if (edges_.count(region) != 0) return;
    }
    for (const Value result : module_[inst.merge()].params) {
      bool agrees = true;
      for (const Value jump : edges_.to(inst.merge())) {
        agrees = agrees && module_[module_[jump].parent].owner == construct &&
                 is_uniform(module_[jump].operand(module_[result].position()));
      }
      if (agrees) lanes_[result] = kAllLanes;
    }
  }

  const Module& module_;
  IdMap<Value, LaneMask>& lanes_;
  ConstantMemory memory_{module_};
  Edges edges_{module_};
};

bool has_resource_index(const Module& module, const Inst& inst, int depth) {
  constexpr int kMaxDepth = 6;
  if (depth == kMaxDepth || inst.op == Op::Param) return true;
  const bool is_untyped = module[inst.type].op == Op::TypeUntypedPointerKHR;
  const auto is_computed = [&](Value operand) {
    return facts_of(module, operand).is_data && !module.is_global(operand);
  };
  if (is_untyped && std::ranges::any_of(inst.operands(), is_computed)) return true;
  if (inst.is_access_chain() && is_shared_by_all(storage_of(module, inst.pointer()))) {
    const bool is_push = storage_of(module, inst.pointer()) == StorageClass::PushConstant;
    const bool picks_descriptor = module[pointee_of(module, inst.pointer())].op != Op::TypeStruct;
    const Values indices = inst.indices();
    const size_t count =
        is_push ? indices.size() : std::min<size_t>(picks_descriptor ? 1 : 0, indices.size());
    const auto is_global = [&](Value index) { return module.is_global(index); };
    if (!std::ranges::all_of(indices.first(count), is_global)) return true;
  }
  return std::ranges::any_of(inst.operands(), [&](Value operand) {
    return !facts_of(module, operand).is_data && !module.is_global(operand) &&
           has_resource_index(module, module[operand], depth + 1);
  });
}

}  // namespace

bool may_need_agreement(const Module& module, const Inst& inst) {
  return has_resource_index(module, inst, 0);
}

Uniformity::Uniformity(const Module& module)
    : Uniformity(module,
                 [&](Value global) { return is_shared_by_all(module[global].storage_class()); }) {}

Uniformity::Uniformity(const Module& module, const std::function<bool(Value)>& is_shared)
    : lanes_(module.value_count()) {
  for (const Value value : module.insts(Section::Globals)) {
    const Inst& inst = module[value];
    if (inst.op == Op::Variable ? is_shared(value) : inst.has(Trait::Declaration)) assume(value);
  }
  UniformityWalk walker(module, lanes_);
  for_each_body(module, [&](RegionId body) { walker.visit(body); });
}

}  // namespace sinter::analysis
