// Constant folding: `compute` says what an instruction gives and how sure that is, and the module
// says how sure it has to be.

#include "eval/evaluate.hpp"

#include "eval/constant_composites.hpp"
#include "eval/numbers.hpp"
#include "ir/kernels.hpp"
#include "ir/verifier.hpp"

namespace sinter::eval {
namespace {

using ir::Module;
using ir::Op;
using ir::Value;

constexpr size_t kMaxOperands = 4;

Fidelity worst_allowed(const Module& module, const ir::InstSpec& spec) {
  if (module.features.has(ir::Feature::FloatControls)) return Fidelity::Exact;
  if (ir::is_fast(module, spec.decorations)) return Fidelity::Approximate;
  if (module.features.has(ir::Feature::ExactFloats) || spec.flags.has(ir::Flag::NoContraction)) {
    return Fidelity::Rounded;
  }
  return Fidelity::Approximate;
}

}  // namespace

Value evaluate(Module& module, const ir::InstSpec& spec) {
  const std::optional<Shape> result = shape_of(module, spec.type);
  if (!result || spec.operands.size() > kMaxOperands || !spec.literals.empty()) return {};
  std::array<Numbers, kMaxOperands> operands;
  for (size_t i = 0; i < spec.operands.size(); ++i) {
    if (!read_numbers(module, spec.operands[i], operands[i])) return {};
  }
  const std::optional<Computed> computed =
      compute(spec.op, *result, std::span(operands).first(spec.operands.size()));
  if (!computed || computed->fidelity > worst_allowed(module, spec)) return {};
  return make_numbers(module, spec.type, {*result, computed->columns});
}

Value evaluate_operation(Module& module, const ir::InstSpec& spec_constant_op) {
  ir::InstSpec spec = spec_constant_op;
  spec.op = grammar::core_op(spec.literals[0]).value_or(Op::Nop);
  spec.literals = spec.literals.subspan(1);
  if (!grammar::has(spec.op, ir::Trait::Pure) || !grammar::has(spec.op, ir::Trait::HasType) ||
      spec.operands.empty() || !ir::facts(module, spec.type).is_data) {
    return {};
  }
  ir::check_types(module, module[module.create(spec)]);
  if (const Value folded = evaluate_composite(module, spec)) return folded;
  return evaluate(module, spec);
}

Value default_of(Module& module, const ir::Inst& settable) {
  const Op op = settable.op == Op::SpecConstant       ? Op::Constant
                : settable.op == Op::SpecConstantTrue ? Op::ConstantTrue
                                                      : Op::ConstantFalse;
  return module.intern({op, settable.type, {}, settable.literals()});
}

}  // namespace sinter::eval
