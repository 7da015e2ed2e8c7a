#include "descriptors/paths.hpp"

#include <utility>

#include "analysis/memory.hpp"
#include "analysis/uses.hpp"
#include "ir/constants.hpp"
#include "ir/walk.hpp"
#include "opt/inline_calls.hpp"

namespace sinter::descriptors {

using namespace ir;

Paths::Paths(Module& module, Values variables) {
  if (variables.empty()) return;
  if (module.may_have(Op::FunctionCall)) opt::inline_calls(module, opt::InlineGoal::Descriptors);
  for (const Value variable : variables) add(variable, {variable, {}, {}});
  walk(module, [&](Value value, const Inst& inst) {
    const bool loads_handle = inst.op == Op::Load && analysis::storage_of(module, inst.pointer()) ==
                                                         grammar::StorageClass::UniformConstant;
    const bool is_extract = inst.op == Op::CompositeExtract;
    if (!loads_handle && !is_extract && !inst.is_access_chain() && inst.op != Op::CopyObject)
      return;
    const Path* source = find(inst.operand(0));
    if (source == nullptr) return;
    Path path = *source;
    path.flags |= inst.flags & Flag::NonUniform;
    path.indices.insert(path.indices.end(), inst.indices().begin(), inst.indices().end());
    if (is_extract) {
      for (const uint32_t index : inst.literals()) path.indices.push_back(make_uint(module, index));
    }
    add(value, std::move(path));
    steps_.push_back(value);
  });
}

void Paths::add(Value value, Path path) {
  paths_.push_back(std::move(path));
  numbers_[value] = static_cast<uint32_t>(paths_.size());
}

IdMap<Value, uint32_t> remove_unused(Module& module, Values steps) {
  resolve_uses(module);
  IdMap<Value, uint32_t> uses = analysis::count_uses(module);
  for (size_t i = steps.size(); i-- != 0;) {
    const Inst& step = module[steps[i]];
    if (!step.parent || uses.get(steps[i]) != 0) continue;
    for (const Value operand : step.operands()) --uses[operand];
    module.remove(steps[i]);
  }
  return uses;
}

}  // namespace sinter::descriptors
