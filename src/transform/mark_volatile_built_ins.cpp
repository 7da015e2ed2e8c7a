// A ray tracing stage may move to another subgroup when it calls a shader, an intersection that is
// reported may shorten the ray, and a fragment may be demoted. Vulkan's memory model marks the
// loads, and the older one the variable.

#include "transform/mark_volatile_built_ins.hpp"

#include <vector>

#include "analysis/memory.hpp"
#include "ir/declarations.hpp"
#include "ir/decorations.hpp"
#include "ir/versions.hpp"
#include "ir/walk.hpp"
#include "support/bit_mask.hpp"
#include "transform/ray_stages.hpp"

namespace sinter::transform {
namespace {

using namespace ir;

bool may_change(const Module& module, grammar::ExecutionModel model, grammar::BuiltIn which) {
  using enum grammar::BuiltIn;
  using Model = grammar::ExecutionModel;
  if (which == HelperInvocation) return model == Model::Fragment && has_core_discards(module);
  if (which == RayTmaxKHR) return model == Model::IntersectionKHR;
  const bool is_of_subgroup = which == SMIDNV || which == WarpIDNV || which == SubgroupSize ||
                              which == SubgroupLocalInvocationId ||
                              (which >= SubgroupEqMask && which <= SubgroupLtMask);
  return is_of_subgroup && is_ray_stage(model) && model != Model::AnyHitKHR;
}

}  // namespace

void mark_volatile_built_ins(Module& module) {
  const Inst& models = module[declarations_of(module, Op::MemoryModel).front()];
  const bool marks_loads = grammar::MemoryModel{models.literal(1)} == grammar::MemoryModel::Vulkan;
  IdSet<Value> changing;
  for (const Value entry_point : declarations_of(module, Op::EntryPoint)) {
    for (const Value variable : module[entry_point].listed_variables()) {
      const auto which = built_in_of(module, variable);
      if (!which || !may_change(module, module[entry_point].execution_model(), *which)) continue;
      changing.insert(variable);
      if (!marks_loads && !has_decoration(module, variable, grammar::Decoration::Volatile)) {
        decorate(module, variable, grammar::Decoration::Volatile);
      }
    }
  }
  if (!marks_loads) return;
  walk(module, [&](Value value, const Inst& inst) {
    if (inst.op != Op::Load || !changing.contains(analysis::root_of(module, inst.pointer())))
      return;
    std::vector<uint32_t> access(inst.literals().begin(), inst.literals().end());
    if (access.empty()) access.push_back(0);
    access[0] |= mask_of(grammar::MemoryAccess::Volatile);
    module.define(value, {inst.op, inst.type, inst.operands(), access});
  });
}

}  // namespace sinter::transform
