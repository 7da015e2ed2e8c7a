// Marks flow from variables and members to whatever is made from them, through calls, jumps and
// local variables. Where two flows meet the marks add up: more of either is never wrong.

#include "transform/coherence.hpp"

#include <algorithm>
#include <vector>

#include "analysis/memory.hpp"
#include "ir/decorations.hpp"
#include "ir/types.hpp"
#include "ir/walk.hpp"
#include "transform/chains.hpp"

namespace sinter::transform {

using namespace ir;

MemoryMarks mark_of(const Inst& annotation) {
  const grammar::Decoration decoration = decoration_of(annotation.spec());
  if (decoration == grammar::Decoration::Coherent) return MemoryMark::Coherent;
  // As in GLSL, what is volatile is coherent too.
  if (decoration == grammar::Decoration::Volatile)
    return {MemoryMark::Coherent, MemoryMark::Volatile};
  return {};
}

Coherence::Coherence(const Module& module) : module_(module) {
  if (!module.features.has({Feature::Coherent, Feature::Volatile})) return;
  for (const Value value : module.insts(Section::Globals)) {
    const Inst& inst = module[value];
    if (inst.op == Op::TypeStruct || is_array(inst)) {
      for (const Value part : inst.operands()) flows_.emplace(part, value);
    }
    note(value, inst, {});
  }
  for_each_function(module, [&](Value function, const Inst& head) {
    for (const Value param : module[head.body()].params) note_decorations(param);
    walk(module, head.body(), [&](Value value, const Inst& inst) { note(value, inst, function); });
  });
  spread();
}

MemoryMarks Coherence::at(Value value) const {
  return marks_.get(value) | marks_.get(pointee_of(module_, value));
}

void Coherence::note_decorations(Value value) {
  for (const Value annotation : module_.list(module_[value].decorations)) {
    const Inst& inst = module_[annotation];
    const MemoryMarks marks = mark_of(inst);
    if (marks.empty()) continue;
    marks_[value] |= marks;
    if (is_on_member(inst.op)) members_[{value, inst.literal(0)}] |= marks;
  }
}

void Coherence::note(Value value, const Inst& inst, Value function) {
  note_decorations(value);
  const auto pass = [&](Values arguments, RegionId region) {
    const Values params = module_[region].params;
    for (size_t i = 0; i < std::min(arguments.size(), params.size()); ++i) {
      connect(arguments[i], params[i]);
      // The callee may leave a pointer in a variable that it is passed.
      if (is_pointer(module_[pointee_of(module_, params[i])])) connect(params[i], arguments[i]);
    }
  };
  switch (inst.op) {
    case Op::Jump: return pass(inst.operands(), inst.target());
    case Op::ReturnValue: return connect(inst.operand(0), function);
    case Op::FunctionCall:
      flows_.emplace(inst.callee(), value);
      return pass(inst.call_arguments(), module_[inst.callee()].body());
    case Op::Store:
      if (analysis::is_unshared(analysis::storage_of(module_, inst.pointer())))
        connect(inst.stored_value(), analysis::root_of(module_, inst.pointer()));
      return;
    default: break;
  }
  if (!inst.type) return;
  for (const Value operand : inst.operands()) connect(operand, value);
  if (inst.is_access_chain() || inst.op == Op::PtrAccessChain) note_members(value, inst);
}

void Coherence::note_members(Value value, const Inst& chain) {
  for_each_index(module_, chain, [&](uint32_t /*position*/, Value whole, uint64_t member) {
    if (const auto found = members_.find({whole, member}); found != members_.end())
      marks_[value] |= found->second;
  });
}

/// Numbers that were read from marked memory carry nothing. An untyped pointer is made from a type.
void Coherence::connect(Value from, Value to) {
  const auto may_carry = [&](Value value) {
    const Inst& type = module_[module_[value].type];
    const bool is_aggregate = type.op == Op::TypeStruct || is_array(type);
    return is_aggregate ? facts_of(module_, value).has_opaque_part
                        : is_pointer(type) || is_handle(type);
  };
  if (may_carry(to) && (may_carry(from) || module_[from].has(Trait::Type)))
    flows_.emplace(from, to);
}

void Coherence::spread() {
  std::vector<Value> pending;
  for (const auto& [from, to] : flows_) {
    if (!marks_.get(from).empty() && (pending.empty() || pending.back() != from))
      pending.push_back(from);
  }
  while (!pending.empty()) {
    const MemoryMarks marks = marks_.get(pending.back());
    auto [flow, end] = flows_.equal_range(pending.back());
    pending.pop_back();
    for (; flow != end; ++flow) {
      if (marks.without(marks_.get(flow->second)).empty()) continue;
      marks_[flow->second] |= marks;
      pending.push_back(flow->second);
    }
  }
}

}  // namespace sinter::transform
