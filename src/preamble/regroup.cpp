#include "preamble/regroup.hpp"

#include "analysis/uses.hpp"
#include "ir/builder.hpp"
#include "preamble/loops.hpp"
#include "preamble/pressure.hpp"

namespace sinter::preamble {

using namespace ir;

Regrouping::Regrouping(const Stage& stage, const Twins& twins) : stage_(&stage) {
  if (!stage.entry || !stage.may_round) return;
  counted_ = find_counted_values(*stage.module);
  multiply_matrices_first(*stage.module, twins, *this);
  // Each divisor then takes two more words.
  if (!is_short_of_registers(*stage.module)) multiply_for_divisions(*stage.module, twins, *this);
  collapse_affine_chains(*stage.module, twins, *this);
}

void Regrouping::undo() {
  for (auto at = replaced_.rbegin(); at != replaced_.rend(); ++at) {
    stage_->module->define(at->first, at->second.spec());
  }
}

bool Regrouping::may_change(Value value) const {
  const ir::Module& module = *stage_->module;
  const Inst& inst = module[value];
  return lane_count(module, inst.type) != 0 &&
         column_facts(module, inst.type).kind == ScalarKind::Float && !inst.decorations &&
         !inst.flags.has({Flag::NoContraction, Flag::NonUniform}) &&
         !stage_->pinned.contains(value) && !stage_->noisy.contains(value) &&
         !counted_.contains(value);
}

void Regrouping::change(Value value, Op op, Values operands) {
  ir::Module& module = *stage_->module;
  replaced_.emplace_back(value, module[value]);
  module.define(value, {op, module[value].type, operands});
  module.edit(value).flags = {};
}

// U * (V * x) becomes (U * V) * x, and (x * U) * V becomes x * (U * V).
void multiply_matrices_first(ir::Module& module, const Twins& twins, Regrouping& edits) {
  const IdMap<Value, uint32_t> uses = analysis::count_uses(module);
  IdSet<Value> products;
  const auto is_uniform_matrix = [&](Value value) {
    return module[module[value].type].op == Op::TypeMatrix &&
           (twins.is_whole(value) || products.contains(value));
  };
  Builder builder(module);
  const auto visit = [&](Value value, const Inst& outer) {
    if ((outer.op != Op::MatrixTimesVector && outer.op != Op::VectorTimesMatrix &&
         outer.op != Op::MatrixTimesMatrix) ||
        twins.is_whole(value) || !edits.may_change(value)) {
      return;
    }
    const size_t side = is_uniform_matrix(outer.operand(0)) ? 0 : 1;
    const Value rest = outer.operand(1 - side);
    const Inst& inner = module[rest];
    if (inner.op != outer.op || uses.get(rest) != 1 || !edits.may_change(rest) ||
        !is_uniform_matrix(outer.operand(side)) || !is_uniform_matrix(inner.operand(side))) {
      return;
    }
    const Value left = (side == 0 ? outer : inner).operand(side);
    const Value right = (side == 0 ? inner : outer).operand(side);
    const Value type = module.intern({Op::TypeMatrix,
                                      {},
                                      module[module[left].type].operands(),
                                      module[module[right].type].literals()});
    builder.move_before(value);
    std::array<Value, 2> operands;
    operands[side] = builder.build(Op::MatrixTimesMatrix, type, {left, right});
    operands[1 - side] = inner.operand(1 - side);
    products.insert(operands[side]);
    edits.change(value, outer.op, operands);
  };
  for_each_function(
      module, [&](Value /*value*/, const Inst& function) { walk(module, function.body(), visit); });
}

}  // namespace sinter::preamble
