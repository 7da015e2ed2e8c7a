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

class Uniformity {
 public:
  explicit Uniformity(const Module& module) : module_(module) {}

  IdSet<Value> run() {
    for (const Value value : module_.insts(Section::Globals)) {
      const Inst& inst = module_[value];
      const bool is_uniform = inst.op == Op::Variable ? is_shared_by_all(inst.storage_class())
                                                      : inst.has(Trait::Declaration);
      if (is_uniform) uniform_.insert(value);
    }
    for_each_body(module_, [&](RegionId body) { visit(body); });
    return std::move(uniform_);
  }

 private:
  void visit(RegionId region) {
    if (stack_is_low()) return on_fresh_stack([&] { visit(region); });
    for (const Value value : module_.insts(region)) {
      const Inst& inst = module_[value];
      if (inst.op == Op::Jump) {
        edges_.add(value);
      } else if (inst.is_construct()) {
        for (const RegionId inner : module_.regions(inst)) visit(inner);
        if (inst.op == Op::If || inst.op == Op::Switch) visit_results(value, inst);
      } else if (is_function_of_operands(inst) &&
                 std::ranges::all_of(inst.operands(),
                                     [&](Value v) { return uniform_.contains(v); })) {
        uniform_.insert(value);
      }
    }
  }

  bool is_function_of_operands(const Inst& inst) {
    if (inst.op == Op::Load) return memory_.is_constant_load(inst.spec());
    return inst.has(Trait::Pure) && !inst.has(Trait::Convergent) && inst.op != Op::Undef;
  }

  /// All invocations take one way to the merge if only the condition chooses it.
  void visit_results(Value construct, const Inst& inst) {
    if (!uniform_.contains(inst.condition())) return;
    for (const Value result : module_[inst.merge()].params) {
      bool is_uniform = true;
      for (const Value jump : edges_.to(inst.merge())) {
        is_uniform = is_uniform && module_[module_[jump].parent].owner == construct &&
                     uniform_.contains(module_[jump].operand(module_[result].position()));
      }
      // A fall through may be conditional.
      for (const RegionId region : module_.regions(inst))
        is_uniform = is_uniform && edges_.count(region) == 0;
      if (is_uniform) uniform_.insert(result);
    }
  }

  const Module& module_;
  ConstantMemory memory_{module_};
  Edges edges_{module_};
  IdSet<Value> uniform_;
};

bool has_resource_index(const Module& module, const Inst& inst, int depth) {
  constexpr int kMaxDepth = 6;
  if (depth == kMaxDepth || inst.op == Op::Param) return true;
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

IdSet<Value> find_uniform_values(const Module& module) { return Uniformity(module).run(); }

}  // namespace sinter::analysis
