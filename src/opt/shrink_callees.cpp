// A front end's code is mostly loads and stores of locals. So a function that is called from
// several places has its own calls inlined, and is split, promoted and simplified, before anything
// copies it. Those that call no other such function go first, as one batch, then their callers.

#include "opt/shrink_callees.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "ir/walk.hpp"
#include "opt/inliner.hpp"
#include "opt/promote_variables.hpp"
#include "opt/simplify.hpp"
#include "opt/split_variables.hpp"
#include "support/stack.hpp"

namespace sinter::opt {
namespace {

using namespace ir;

/// Each batch sets up tables for the whole module. Functions past the last are copied as they are.
constexpr uint32_t kMaxBatches = 8;

using Batches = std::array<std::vector<uint32_t>, kMaxBatches>;

bool has_helper_to_inline(const Module& module, InlineGoal goal) {
  const Region& functions = module[Module::section(Section::Functions)];
  if (functions.first == functions.last) return false;
  IdSet<Value> entries;
  for (const Value value : module.insts(Section::Header)) {
    if (module[value].op == Op::EntryPoint) entries.insert(module[value].entry_function());
  }
  bool found = false;
  for_each_function(module, [&](Value value, const Inst& function) {
    found = found || (!entries.contains(value) && wants_inlining(module, function, goal));
  });
  return found;
}

Batches form_batches(const Inliner& inliner) {
  const analysis::CallGraph& graph = inliner.graph();
  Batches batches;
  // How many batches must be done before the function can be inlined.
  std::vector<uint32_t> waits(graph.size());
  for (auto at = graph.callers_first().rbegin(); at != graph.callers_first().rend(); ++at) {
    if (!inliner.is_chosen(*at)) continue;
    uint32_t batch = 0;
    for (const uint32_t callee : graph[*at].callees) batch = std::max(batch, waits[callee]);
    const bool is_copied = graph[*at].call_count > 1;
    if (is_copied && batch < kMaxBatches) batches[batch].push_back(*at);
    waits[*at] = is_copied ? batch + 1 : batch;
  }
  return batches;
}

/// Splitting leaves an extraction for every member, which inlining would count and copy.
void remove_unused(Module& module, RegionId region, IdSet<Value>& used) {
  if (stack_is_low()) return on_fresh_stack([&] { remove_unused(module, region, used); });
  const auto note_operands = [&](const Inst& inst) {
    inst.touch_operands([&](Value operand) { used.insert(module.resolve(operand)); });
  };
  for (Value value = module[region].last; value;) {
    const Inst& inst = module[value];
    const Value previous = inst.previous;
    if (inst.has(Trait::Pure) && !used.contains(value)) {
      module.remove(value);
    } else {
      note_operands(inst);
      if (inst.is_construct()) {
        for (const RegionId inner : module.regions(inst)) remove_unused(module, inner, used);
      }
    }
    value = previous;
  }
  for (const Value param : module[region].params) note_operands(module[param]);
}

}  // namespace

void shrink_callees(Module& module, InlineGoal goal) {
  if (!has_helper_to_inline(module, goal)) return;
  Inliner inliner(module, goal);
  // What grows here would raise the bound that inlining then keeps to.
  if (inliner.is_held_back()) return;
  for (const std::vector<uint32_t>& batch : form_batches(inliner)) {
    if (batch.empty()) return;
    std::vector<RegionId> bodies;
    for (const uint32_t index : batch) {
      inliner.inline_into(index);
      bodies.push_back(module[inliner.graph()[index].function].body());
    }
    split_variables_in(module, bodies);
    promote_variables_in(module, bodies);
    simplify_in(module, bodies);
    IdSet<Value> used(module.value_count());
    for (const RegionId body : bodies) remove_unused(module, body, used);
    for (const uint32_t index : batch) inliner.update(index);
  }
}

}  // namespace sinter::opt
