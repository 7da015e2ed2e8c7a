#include "reflect/usage.hpp"

#include "ir/constants.hpp"
#include "ir/types.hpp"
#include "ir/walk.hpp"

namespace sinter::reflecting {
namespace {

using ir::Inst;
using ir::Op;
using ir::Value;

bool is_depth_comparison(Op op) {
  switch (op) {
    case Op::ImageSampleDrefImplicitLod:
    case Op::ImageSampleDrefExplicitLod:
    case Op::ImageSampleProjDrefImplicitLod:
    case Op::ImageSampleProjDrefExplicitLod:
    case Op::ImageDrefGather:
    case Op::ImageSparseSampleDrefImplicitLod:
    case Op::ImageSparseSampleDrefExplicitLod:
    case Op::ImageSparseDrefGather: return true;
    default: return false;
  }
}

bool may_lead_to_descriptor(const ir::Module& module, Value value) {
  const Inst& type = module[module[value].type];
  return ir::is_handle(type) || ir::is_pointer(type);
}

/// The member that an access chain selects in a block, or in an array of blocks.
uint32_t selected_member(const ir::Module& module, const Inst& chain) {
  Value type = ir::pointee_of(module, chain.pointer());
  for (const Value index : chain.indices()) {
    if (module[type].op == Op::TypeStruct) {
      return static_cast<uint32_t>(ir::known_index(module, index).value_or(Reach::kEveryMember));
    }
    if (module[type].op != Op::TypeArray) break;
    type = module[type].operand(0);
  }
  return Reach::kEveryMember;
}

}  // namespace

Usage::Usage(const ir::Module& module) : module_(module), summaries_(1) {
  ir::for_each_function(module, [&](Value value, const Inst& function) {
    summary_index_[value] = static_cast<uint32_t>(summaries_.size());
    Summary& summary = summaries_.emplace_back();
    ir::walk(module, function.body(),
             [&](Value /*value*/, const Inst& inst) { note(summary, inst); });
  });
  trace_comparisons();
}

void Usage::note(Summary& summary, const Inst& inst) {
  for (const Value operand : inst.operands()) {
    const Op op = module_[operand].op;
    if ((op != Op::Variable && op != Op::UntypedVariableKHR) || !module_.is_global(operand))
      continue;
    summary.reach.add(
        {operand, inst.is_access_chain() ? selected_member(module_, inst) : Reach::kEveryMember});
  }
  summary.reach.demotes |= inst.op == Op::DemoteToHelperInvocation;
  summary.reach.terminates |= inst.op == Op::Kill || inst.op == Op::TerminateInvocation;
  if (inst.op == Op::FunctionCall) {
    summary.callees.push_back(inst.callee());
    note_arguments(module_[module_[inst.callee()].body()].params, inst.call_arguments());
  } else if (inst.op == Op::Jump) {
    note_arguments(module_[inst.target()].params, inst.operands());
  } else if (is_depth_comparison(inst.op)) {
    compared_.push_back(inst.operand(0));
  }
}

void Usage::note_arguments(std::span<const Value> params, std::span<const Value> arguments) {
  for (size_t i = 0; i < std::min(params.size(), arguments.size()); ++i) {
    if (may_lead_to_descriptor(module_, params[i])) arguments_[params[i]].push_back(arguments[i]);
  }
}

// An image's type need not say that it holds depth, and a sampler's cannot, so follow each
// comparison's operand back to the variables that it came from.
void Usage::trace_comparisons() {
  while (!compared_.empty()) {
    const Value value = compared_.back();
    compared_.pop_back();
    if (!may_lead_to_descriptor(module_, value) || !compares_depth_.insert(value)) continue;
    for (const Value source : module_[value].operands()) compared_.push_back(source);
    for (const Value source : arguments_[value]) compared_.push_back(source);
  }
}

Reach Usage::reach(Value function) const {
  Reach result;
  std::set<Value> seen = {function};
  for (std::vector<Value> pending = {function}; !pending.empty();) {
    const Summary& summary = summaries_[summary_index_.get(pending.back())];
    pending.pop_back();
    for (const Reach::Part& part : summary.reach.parts()) result.add(part);
    result.demotes |= summary.reach.demotes;
    result.terminates |= summary.reach.terminates;
    for (const Value callee : summary.callees) {
      if (seen.insert(callee).second) pending.push_back(callee);
    }
  }
  return result;
}

}  // namespace sinter::reflecting
