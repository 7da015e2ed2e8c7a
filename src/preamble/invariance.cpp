// Rather than follow values through memory and calls, this takes whatever goes into those, or
// decides a branch, to reach the output. What is left is code that only other outputs need.

#include "preamble/invariance.hpp"

#include <algorithm>

#include "analysis/liveness.hpp"
#include "analysis/memory.hpp"
#include "ir/declarations.hpp"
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
  return std::ranges::any_of(declarations_of(module, Op::Variable),
                             [&](Value value) { return is_invariant_output(module, value); });
}

IdSet<Value> find_invariant_values(const Module& module) {
  const auto output_behind = [&](Value pointer) {
    const Value root = analysis::root_of(module, pointer);
    return is_output(module[root]) ? root : Value();
  };

  IdSet<Value> invariant;
  for (const Value value : module.insts(Section::Globals)) {
    if (is_invariant_output(module, value)) invariant.insert(value);
  }
  bool reads_outputs = false;
  walk(module, [&](Value /*value*/, const Inst& inst) {
    if (inst.has(Trait::Pure) || (inst.op == Op::Store && output_behind(inst.pointer()))) return;
    for (const Value operand : inst.operands()) reads_outputs |= bool(output_behind(operand));
  });
  const analysis::Liveness live(module, [&](Value /*value*/, const Inst& inst) {
    const Value output = inst.op == Op::Store ? output_behind(inst.pointer()) : Value();
    return output ? reads_outputs || invariant.contains(output)
                  : analysis::acts_or_branches(module, inst);
  });
  IdSet<Value> found(module.value_count());
  for (uint32_t i = 1; i < module.value_count(); ++i) {
    if (live.is_needed(Value(i)) && !module.is_global(Value(i))) found.insert(Value(i));
  }
  return found;
}

}  // namespace sinter::preamble
