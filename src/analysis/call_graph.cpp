#include "analysis/call_graph.hpp"

#include <algorithm>

#include "ir/control.hpp"
#include "ir/debug_info.hpp"
#include "ir/decorations.hpp"
#include "ir/walk.hpp"
#include "support/failure.hpp"
#include "support/small_vector.hpp"
#include "support/stack.hpp"

namespace sinter::analysis {

using namespace ir;

namespace {

bool names_function(const Module& module, const Inst& inst) {
  bool found = false;
  inst.touch_operands([&](Value operand) { found |= module[operand].op == Op::Function; });
  return found;
}

}  // namespace

CallGraph::CallGraph(const Module& module) : module_(module) {
  for (const Section part : {Section::Header, Section::Globals, Section::Functions}) {
    for (const Value value : module.insts(part)) {
      const Inst& inst = module[value];
      if (inst.op == Op::Function) {
        if (has_decoration(module, value, grammar::Decoration::LinkageAttributes)) {
          functions_[discover(value)].is_root = true;
        }
      } else if (names_function(module, inst) && !debug_op(module, inst.spec())) {
        add_roots(inst);
      }
    }
  }
  for (uint32_t index = 0; index < functions_.size(); ++index) {
    summarize(index, module[functions_[index].function].body(), 0);
  }
  sort();
}

void CallGraph::update(uint32_t index) {
  FunctionSummary& summary = functions_[index];
  for (const uint32_t callee : summary.callees) --functions_[callee].call_count;
  summary = {
      .function = summary.function, .call_count = summary.call_count, .is_root = summary.is_root};
  summarize(index, module_[summary.function].body(), 0);
}

uint32_t CallGraph::discover(Value function) {
  if (!can_run(function)) {
    functions_.push_back({.function = function});
    numbers_[function] = static_cast<uint32_t>(functions_.size());
  }
  return index_of(function);
}

void CallGraph::add_roots(const Inst& user) {
  for (const Value operand : user.operands()) {
    if (module_[operand].op == Op::Function) functions_[discover(operand)].is_root = true;
  }
}

void CallGraph::summarize(uint32_t index, RegionId region, uint32_t depth) {
  if (stack_is_low()) return on_fresh_stack([&] { summarize(index, region, depth); });
  uint32_t size = 0;
  for (Value value = module_[region].first; value; value = module_[value].step_forward()) {
    const Inst& inst = module_[value];
    ++size;
    // The types of these have been checked, so all their operands are values.
    if (inst.has(Trait::Lanewise) || inst.op == Op::AccessChain ||
        inst.op == Op::CompositeExtract || (inst.op == Op::Load && inst.operand_count == 1) ||
        (inst.op == Op::Store && inst.operand_count == 2)) {
      continue;
    }
    if (inst.op == Op::FunctionCall) {
      const uint32_t callee = discover(inst.callee());
      ++functions_[callee].call_count;
      functions_[index].callees.push_back(callee);
    } else if (inst.is_construct()) {
      functions_[index].yields_non_data |= yields_non_data(module_, inst);
      for (const RegionId inner : module_.regions(inst)) summarize(index, inner, depth + 1);
    } else if (inst.is_return()) {
      ++functions_[index].return_count;
    } else if (inst.has(Trait::Terminator)) {
      functions_[index].may_terminate |= inst.has(Trait::Writes);
    } else if (names_function(module_, inst)) {
      add_roots(inst);
      functions_[index].names_function = true;
    }
  }
  functions_[index].size += size;
  functions_[index].height = std::max(functions_[index].height, depth);
}

void CallGraph::sort() {
  SmallVector<uint32_t> waiting(functions_.size());
  order_.reserve(functions_.size());
  for (uint32_t index = 0; index < functions_.size(); ++index) {
    waiting[index] = functions_[index].call_count;
    if (waiting[index] == 0) order_.push_back(index);
  }
  for (size_t i = 0; i < order_.size(); ++i) {
    for (const uint32_t callee : functions_[order_[i]].callees) {
      if (--waiting[callee] == 0) order_.push_back(callee);
    }
  }
  if (order_.size() != functions_.size())
    unsupported("a function calls itself, which Vulkan and OpenCL forbid");
}

std::set<Value> globals_used(const Module& module, Value function) {
  std::set<Value> used = {function};
  for (std::vector<Value> pending = {function}; !pending.empty();) {
    const RegionId body = module[pending.back()].body();
    pending.pop_back();
    walk(module, body, [&](Value /*value*/, const Inst& user) {
      for (const Value operand : user.operands()) {
        if (!module.is_global(operand) || !used.insert(operand).second) continue;
        if (module[operand].op == Op::Function) pending.push_back(operand);
      }
    });
  }
  return used;
}

}  // namespace sinter::analysis
