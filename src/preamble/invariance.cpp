// Rather than follow values through memory, calls and branches, this takes whatever goes into any
// of those to reach the output. What is left is code that only other outputs need.

#include "preamble/invariance.hpp"

#include <vector>

#include "analysis/memory.hpp"
#include "ir/walk.hpp"
#include "stage/variables.hpp"

namespace sinter::preamble {
namespace {

using namespace ir;
using grammar::Decoration;
using grammar::StorageClass;

bool is_output(const Inst& inst) {
  return inst.op == Op::Variable && inst.storage_class() == StorageClass::Output;
}

bool is_invariant_output(const Module& module, Value value) {
  return is_output(module[value]) && stage::is_declared(module, value, Decoration::Invariant);
}

}  // namespace

bool has_invariant_output(const Module& module) {
  for (const Value value : module.insts(Section::Globals)) {
    if (is_invariant_output(module, value)) return true;
  }
  return false;
}

IdSet<Value> find_invariant_values(const Module& module) {
  IdSet<Value> found(module.value_count());
  std::vector<Value> work;
  const auto mark_operands = [&](const Inst& inst) {
    for (const Value operand : inst.operands()) {
      if (!module.is_global(operand) && found.insert(operand)) work.push_back(operand);
    }
  };
  const auto output_behind = [&](Value pointer) {
    const Value root = analysis::root_of(module, pointer);
    return is_output(module[root]) ? root : Value();
  };

  IdSet<Value> invariant;
  for (const Value value : module.insts(Section::Globals)) {
    if (is_invariant_output(module, value)) invariant.insert(value);
  }
  std::vector<Value> other_stores;
  bool reads_outputs = false;
  walk(module, [&](Value value, const Inst& inst) {
    if (inst.has(Trait::Pure)) return;
    const Value output = inst.op == Op::Store ? output_behind(inst.pointer()) : Value();
    if (output && !invariant.contains(output)) return other_stores.push_back(value);
    for (const Value operand : inst.operands()) {
      reads_outputs = reads_outputs || (!output && output_behind(operand));
    }
    if (inst.op != Op::Load) mark_operands(inst);
  });
  if (reads_outputs) {
    for (const Value store : other_stores) mark_operands(module[store]);
  }
  while (!work.empty()) {
    const Value value = work.back();
    work.pop_back();
    mark_operands(module[value]);
  }
  return found;
}

}  // namespace sinter::preamble
