// The walk goes on into what it has just inlined, so each instruction of the result is handled
// once. The last call to a function takes its code rather than a copy.
//
// A callee whose only return ends it is spliced in. Any other gets a Scope, and its returns become
// exits, which reconverge where the call did:
//
//     %r = call f      =>      %r = scope { if c { exit(a) }  ...  exit(b) }

#include "opt/inliner.hpp"

#include <algorithm>

#include "ir/decorations.hpp"
#include "ir/inlined_locations.hpp"
#include "ir/kernels.hpp"
#include "ir/restructure.hpp"
#include "ir/types.hpp"
#include "ir/walk.hpp"
#include "support/stack.hpp"

namespace sinter::opt {
namespace {

using namespace ir;
using analysis::CallGraph;
using analysis::FunctionSummary;

// Calls can multiply exponentially. The result is kept within this, in instructions.
constexpr uint64_t kGrowthAllowance = 20'000;
constexpr uint64_t kGrowthFactor = 16;

bool returns_only_at_end(const Module& module, const FunctionSummary& summary) {
  return summary.return_count == 1 &&
         module[module[module[summary.function].body()].last].is_return();
}

bool is_descriptor(const Module& module, Value type) {
  using enum grammar::StorageClass;
  const Inst& inst = module[type];
  if (is_pointer(inst)) {
    const grammar::StorageClass storage = inst.storage_class();
    return storage == UniformConstant || storage == Uniform || storage == StorageBuffer;
  }
  const TypeFacts known = facts(module, type);
  return inst.op != Op::TypeVoid && known.has_opaque_part && !known.is_data;
}

bool can_inline(const Module& module, const FunctionSummary& summary, InlineGoal goal) {
  const Inst& function = module[summary.function];
  if (!module[function.body()].first || !wants_inlining(module, function, goal)) return false;
  if (summary.names_function) return false;
  // These would have to move to the accesses made through the parameter.
  for (const Value param : module[function.body()].params) {
    if (has_decoration(module, param, grammar::Decoration::Volatile) ||
        has_decoration(module, param, grammar::Decoration::Coherent)) {
      return false;
    }
    // The call makes a copy, padding and all.
    if (has_attribute(module, param, grammar::FunctionParameterAttribute::ByVal)) return false;
  }
  if (returns_only_at_end(module, summary)) return true;
  return !summary.yields_non_data &&
         (module[function.type].op == Op::TypeVoid || facts(module, function.type).is_data);
}

/// Marks the functions to inline: those called once, and those for which `is_small(summary, size)`
/// holds of their size with their own callees inlined. Returns the size of the result.
template <class IsSmall>
uint64_t choose(const Module& module, const CallGraph& graph, InlineGoal goal,
                std::vector<bool>& chosen, IsSmall is_small) {
  std::vector<uint64_t> sizes(graph.size());
  uint64_t total = 0;
  for (auto at = graph.callers_first().rbegin(); at != graph.callers_first().rend(); ++at) {
    const FunctionSummary& summary = graph[*at];
    uint64_t size = summary.size;
    for (const uint32_t callee : summary.callees) size += chosen[callee] ? sizes[callee] : 0;
    sizes[*at] = std::min<uint64_t>(size, UINT32_MAX);
    const bool is_only_call = summary.call_count == 1 && !summary.is_root;
    chosen[*at] = can_inline(module, summary, goal) && (is_only_call || is_small(summary, size));
    if (summary.is_root || !chosen[*at]) total += sizes[*at];
  }
  return total;
}

}  // namespace

bool wants_inlining(const Module& module, const Inst& function, InlineGoal goal) {
  constexpr auto kDontInline = static_cast<uint32_t>(grammar::FunctionControl::DontInline);
  if (goal != InlineGoal::Descriptors) return (function.literal(0) & kDontInline) == 0;
  return is_descriptor(module, function.type) ||
         std::ranges::any_of(module[function.body()].params, [&](Value param) {
           return is_descriptor(module, module[param].type);
         });
}

Inliner::Inliner(Module& module, InlineGoal goal)
    : module_(module), graph_(module), chosen_(graph_.size()), calls_left_(graph_.size()) {
  goal == InlineGoal::Size ? choose_for_size() : choose_for_speed(goal);
  for (uint32_t index = 0; index < graph_.size(); ++index) {
    calls_left_[index] = graph_[index].call_count;
  }
  // Calls from these are not counted, so they must go before any callee does.
  for (const Value value : module_.insts(Section::Functions)) {
    if (module_[value].op == Op::Function && !graph_.can_run(value)) module_.remove(value);
  }
}

void Inliner::choose_for_size() {
  choose(module_, graph_, InlineGoal::Size, chosen_,
         [&](const FunctionSummary& summary, uint64_t size) {
           // A call passes its arguments through variables, and a function has a head and a type.
           const uint64_t params = module_[module_[summary.function].body()].params.size();
           const uint64_t call_cost = 2 + 3 * params;
           return summary.call_count * size <= size + 4 + params + summary.call_count * call_cost;
         });
}

void Inliner::choose_for_speed(InlineGoal goal) {
  uint64_t budget = kGrowthAllowance;
  for (uint32_t index = 0; index < graph_.size(); ++index) {
    budget += kGrowthFactor * graph_[index].size;
  }
  uint64_t limit = budget;
  const auto is_small = [&](const FunctionSummary& /*summary*/, uint64_t size) {
    is_held_back_ = is_held_back_ || size > limit;
    return size <= limit;
  };
  while (choose(module_, graph_, goal, chosen_, is_small) > budget) limit /= 4;
}

void Inliner::inline_into(uint32_t index) {
  const Inst& function = module_[graph_[index].function];
  if (function.parent && !graph_[index].callees.empty()) visit(function.body(), {});
}

void Inliner::visit(RegionId region, Place place) {
  if (stack_is_low()) return on_fresh_stack([&] { visit(region, place); });
  for (Value value = module_[region].first; value;) {
    const Inst& inst = module_[value];
    module_.resolve_operands(value);
    if (inst.op == Op::FunctionCall && should_inline(inst, place)) {
      value = inline_call(value);
      continue;
    }
    if (inst.is_construct()) {
      resolve_initializers(module_, inst);
      for (const RegionId inner : module_.regions(inst)) {
        visit(inner, {place.depth + 1,
                      place.in_continuing || module_[inner].kind == RegionKind::Continuing});
      }
    }
    value = inst.next;
  }
}

bool Inliner::should_inline(const Inst& call, Place place) const {
  const uint32_t index = graph_.index_of(call.callee());
  const FunctionSummary& callee = graph_[index];
  // llvm-spirv wraps each kernel, an export, in an entry point. Drivers take the wrapper away.
  const bool is_wrapper = is_kernel(module_) && callee.is_root && place.depth == 0 &&
                          !call.previous && module_[call.next].op == Op::Return;
  return chosen_[index] && !is_wrapper && place.depth + callee.height < kMaxNesting &&
         !(place.in_continuing && callee.may_terminate);
}

/// Returns the instruction to visit next.
Value Inliner::inline_call(Value call) {
  const Inst& inst = module_[call];
  const RegionId region = inst.parent;
  const Value previous = inst.previous;
  const Value next = inst.next;
  const uint32_t index = graph_.index_of(inst.callee());
  const FunctionSummary& callee = graph_[index];
  const RegionId source = module_[callee.function].body();
  const bool is_flat = returns_only_at_end(module_, callee);
  const bool takes_code = --calls_left_[index] == 0 && !callee.is_root;

  builder_.move_before(call);
  const Values params = module_[source].params;
  for (size_t i = 0; i < params.size(); ++i) {
    const Value argument = inst.call_arguments()[i];
    // A copy of a pointer could not be passed on to another function.
    const bool is_pointer_param = is_pointer(module_[module_[argument].type]);
    const Value value = is_pointer_param
                            ? argument
                            : builder_.keeping_non_uniform(argument, module_[params[i]].flags);
    takes_code ? module_.replace(params[i], value) : cloner_.map(params[i], value);
  }
  const auto bring_code = [&](RegionId target, Value before) {
    if (takes_code) {
      module_.splice(module_[source].first, target, before);
      return module_.remove(callee.function);
    }
    cloner_.clone_before(source, target, before, {});
    for (const uint32_t nested : callee.callees) ++calls_left_[nested];
  };
  Value result;
  if (is_flat && !module_[inst.location].debug_scope) {
    bring_code(region, call);
    result = take_result(inst.previous);
  } else {
    const Value scope = builder_.construct(Op::Scope);
    const RegionId body = module_.first_region(module_[scope]);
    bring_code(body, {});
    mark_inlined(module_, body, inst.location);
    const Flags precision = (inst.flags | module_[callee.function].flags) & Flag::RelaxedPrecision;
    result =
        is_flat ? flatten(scope) : turn_returns_into_exits(module_, scope, inst.type, precision);
  }
  builder_.move_before(call);
  if (result) {
    module_.replace(call, builder_.keeping_non_uniform(result, inst.flags));
  } else {
    module_.remove(call);
  }
  // A copy has no stale operand, so only a call would make it worth walking.
  if (!takes_code && callee.callees.empty()) return next;
  return previous ? module_[previous].next : module_[region].first;
}

Value Inliner::flatten(Value scope) {
  const Region& body = module_[module_.first_region(module_[scope])];
  const Value last = body.last;
  module_.splice(body.first, module_[scope].parent, scope);
  const Value result = take_result(last);
  module_.remove(scope);
  return result;
}

/// Removes the return that ends inlined code.
Value Inliner::take_result(Value last) {
  const Value result = module_[last].op == Op::ReturnValue ? module_[last].operand(0) : Value();
  module_.remove(last);
  return module_.resolve(result);
}

}  // namespace sinter::opt
