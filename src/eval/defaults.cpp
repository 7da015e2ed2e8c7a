#include "eval/defaults.hpp"

#include <vector>

#include "eval/evaluate.hpp"
#include "ir/constants.hpp"

namespace sinter::eval {

using ir::Op;
using ir::Value;

namespace {

bool lists_members(const ir::Inst& inst) {
  return inst.op == Op::ConstantComposite || inst.op == Op::SpecConstantComposite;
}

}  // namespace

Defaults::Defaults(const ir::Module& module) : module_(module) {
  if (!module.may_have(Op::SpecConstantOp)) return;
  ir::Module& copy = copy_.emplace(module);
  std::vector<Value> operands;
  for (const Value value : module.insts(ir::Section::Globals)) {
    const ir::Inst& inst = module[value];
    if (is_settable(inst)) results_[value] = default_of(copy, inst);
    if (!lists_members(inst) && inst.op != Op::SpecConstantOp) continue;
    operands.clear();
    for (const Value operand : inst.operands()) {
      operands.push_back(results_.get(operand) ? results_.get(operand) : operand);
    }
    results_[value] =
        lists_members(inst)
            ? copy.intern({Op::ConstantComposite, inst.type, operands})
            : evaluate_operation(copy, {inst.op, inst.type, operands, inst.literals()});
  }
}

std::optional<uint64_t> Defaults::bits(Value constant, uint32_t lane) const {
  const bool is_evaluated = bool(results_.get(constant));
  const ir::Module& module = copy_ ? *copy_ : module_;
  const ir::Inst& inst = module[is_evaluated ? results_.get(constant) : constant];
  const ir::TypeFacts type = ir::facts(module, inst.type);
  if (lane >= type.lanes) return std::nullopt;
  if (lists_members(inst)) return bits(inst.operand(lane));
  if (!inst.has(ir::Trait::Constant) && !is_settable(inst)) return std::nullopt;
  return ir::spelt_bits(inst, type.width);
}

}  // namespace sinter::eval
