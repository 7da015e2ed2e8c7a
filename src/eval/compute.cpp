#include "eval/compute.hpp"

#include "eval/environment.hpp"
#include "eval/parts.hpp"

namespace sinter::eval {
namespace {

using ir::Op;
using ir::ScalarKind;

bool has_floats(const Shape& result, Operands operands) {
  return result.kind == ScalarKind::Float || operands[0].shape.kind == ScalarKind::Float;
}

std::optional<Computed> select(const Shape& result, Operands operands) {
  if (result.columns != 1) return std::nullopt;
  return for_each_lane(result,
                       [&](uint32_t i) { return operands[operands[0].lane(i) ? 1 : 2].lane(i); });
}

}  // namespace

std::optional<Computed> compute(Op op, const Shape& result, Operands operands) {
  std::optional<DefaultFloatEnvironment> environment;
  if (!operands.empty() && op != Op::Select && op != Op::Bitcast && has_floats(result, operands)) {
    environment.emplace();
  }
  return compute_in_default_environment(op, result, operands);
}

std::optional<Computed> compute_in_default_environment(Op op, const Shape& result,
                                                       Operands operands) {
  if (operands.empty()) return std::nullopt;
  if (op == Op::Select) return select(result, operands);
  if (op == Op::Bitcast) return compute_packing(op, result, operands[0]);
  if (!has_floats(result, operands)) return compute_integer(op, result, operands);
  if (grammar::has(op, ir::Trait::Lanewise)) return compute_float(op, result, operands);
  if (result.kind == operands[0].shape.kind) return compute_linear(op, result, operands);
  return compute_packing(op, result, operands[0]);
}

}  // namespace sinter::eval
