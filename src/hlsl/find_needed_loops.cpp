// An offset, or an index into a local array of resources, must become a constant. If it is made of
// constants and the values that loops carry, and of nothing else, unrolling those loops may do it.
//
// One walk forwards finds what depends on the world outside. One search backwards from the other
// offsets and indices finds the loops.

#include <algorithm>
#include <vector>

#include "hlsl/offsets.hpp"
#include "hlsl/steps.hpp"
#include "ir/control.hpp"
#include "ir/edges.hpp"
#include "ir/walk.hpp"

namespace sinter::hlsl {
namespace {

using namespace ir;

class LoopFinder {
 public:
  LoopFinder(const Module& module, const Resources& resources)
      : module_(module), resources_(resources) {}

  std::vector<Value> run() {
    walk(module_, [&](Value value, const Inst& inst) { survey(value, inst); });
    std::vector<Value> loops;
    IdSet<Value> seen;
    while (!needed_.empty()) {
      const Value value = needed_.back();
      needed_.pop_back();
      if (module_.is_global(value) || !seen.insert(value)) continue;
      const Inst& inst = module_[value];
      if (inst.op == Op::Loop) loops.push_back(value);
      needed_.insert(needed_.end(), inst.operands().begin(), inst.operands().end());
      if (is_phi(module_, inst)) need_sources(inst);
    }
    return loops;
  }

 private:
  bool is_known(Value value) const {
    const Inst& inst = module_[value];
    if (inst.op == Op::Variable) return is_unshared(inst.storage_class());
    return !unknown_.contains(value) && (inst.op != Op::Param || is_phi(module_, inst));
  }
  bool are_known(Values values) const {
    return std::ranges::all_of(values, [&](Value value) { return is_known(value); });
  }

  void survey(Value value, const Inst& inst) {
    if (inst.op == Op::Jump) return survey_jump(value, inst);
    const bool follows_operands = inst.has(Trait::Pure) || inst.is_access_chain() ||
                                  inst.op == Op::Load || inst.op == Op::Param ||
                                  inst.is_construct();
    if (!follows_operands || !are_known(inst.operands())) unknown_.insert(value);
    if (const Value offset = illegal_offset_of(module_, inst)) need(offset);
    if (inst.is_access_chain() && resources_.is_pointer_to_copy(module_[inst.pointer()].type)) {
      for (const Value index : inst.indices()) need(index);
    }
  }

  void survey_jump(Value value, const Inst& jump) {
    edges_.add(value);
    const Region& label = module_[jump.target()];
    for (uint32_t i = 0; i < jump.operand_count; ++i) {
      if (!is_known(jump.operand(i)) || !is_known(label.owner)) unknown_.insert(label.params[i]);
    }
  }

  void need(Value value) {
    if (is_known(value)) needed_.push_back(value);
  }

  void need_sources(const Inst& phi) {
    needed_.push_back(module_[phi.parent].owner);
    for (const Value jump : edges_.to(phi.parent)) need(module_[jump].operand(phi.position()));
  }

  const Module& module_;
  const Resources& resources_;
  Edges edges_{module_};
  IdSet<Value> unknown_;
  std::vector<Value> needed_;
};

}  // namespace

std::vector<Value> find_needed_loops(const Module& module, const Resources& resources) {
  return module.may_have(Op::Loop) ? LoopFinder(module, resources).run() : std::vector<Value>();
}

}  // namespace sinter::hlsl
