#include "bake/dependence.hpp"

#include "ir/control.hpp"
#include "ir/walk.hpp"

namespace sinter::bake {

using namespace ir;

Dependence::Dependence(const Module& module, std::span<const Read> reads, size_t first)
    : module_(module), first_(first), states_(module.value_count()) {
  for (const auto& [load, source] : reads) {
    State& state = states_[load];
    state.is_settled = true;
    if (source - first < kBatch) state.sources |= uint64_t{1} << (source - first);
  }
  walk(module, [&](Value value, const Inst& inst) { follow(value, inst); });
}

Dependence::State Dependence::of(Value value) const {
  if (!module_.is_global(value)) return states_.get(value);
  return {.is_settled = module_[value].op != Op::Variable};
}

void Dependence::join(Value value, Value input) {
  states_[value].sources |= settling(input);
  states_[value].is_settled &= of(input).is_settled;
}

void Dependence::follow(Value value, const Inst& inst) {
  if (inst.is_construct()) {
    for (const Value result : module_[inst.merge()].params) {
      states_[result].is_settled = true;
      if (inst.operand_count != 0) join(result, inst.condition());
    }
  } else if (inst.op == Op::Jump) {
    for (const Value param : module_[inst.target()].params) {
      if (!is_loop_param(module_, module_[param]))
        join(param, inst.operand(module_[param].position()));
    }
  } else if (inst.has(Trait::Pure) || is_loop_param(module_, inst)) {
    states_[value].is_settled = !inst.has(Trait::Convergent) || inst.op == Op::Param;
    for (const Value operand : inst.operands()) join(value, operand);
  }
}

}  // namespace sinter::bake
