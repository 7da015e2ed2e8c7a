// Constant folding: `compute` says what an instruction gives and how sure that is, and the module
// says how sure it has to be.

#include "rewrite/folds.hpp"
#include "rewrite/numbers.hpp"

namespace sinter::rewrite {
namespace {

using ir::Module;
using ir::Value;

constexpr size_t kMaxOperands = 4;

Fidelity worst_allowed(const Module& module, ir::Flags flags) {
  if (module.features.has(ir::Feature::FloatControls)) return Fidelity::Exact;
  if (module.features.has(ir::Feature::ExactFloats) || flags.has(ir::Flag::NoContraction)) {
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
  if (!computed || computed->fidelity > worst_allowed(module, spec.flags)) return {};
  return make_numbers(module, spec.type, {*result, computed->columns});
}

}  // namespace sinter::rewrite
