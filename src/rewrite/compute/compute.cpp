#include "rewrite/compute/compute.hpp"

#include <cfenv>

#include "rewrite/compute/parts.hpp"

namespace sinter::rewrite {
namespace {

using ir::Op;
using ir::ScalarKind;

/// Games and drivers often run with denormals flushed, another rounding mode, or traps on.
class DefaultFloatEnvironment {
 public:
  DefaultFloatEnvironment() {
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
  }
  DefaultFloatEnvironment(const DefaultFloatEnvironment&) = delete;
  DefaultFloatEnvironment& operator=(const DefaultFloatEnvironment&) = delete;
  ~DefaultFloatEnvironment() { std::fesetenv(&saved_); }

 private:
  std::fenv_t saved_;
};

std::optional<Computed> select(const Shape& result, Operands operands) {
  if (result.columns != 1) return std::nullopt;
  return for_each_lane(result,
                       [&](uint32_t i) { return operands[operands[0].lane(i) ? 1 : 2].lane(i); });
}

}  // namespace

std::optional<Computed> compute(Op op, const Shape& result, Operands operands) {
  if (operands.empty()) return std::nullopt;
  if (op == Op::Select) return select(result, operands);
  if (op == Op::Bitcast) return compute_packing(op, result, operands[0]);
  if (result.kind != ScalarKind::Float && operands[0].shape.kind != ScalarKind::Float) {
    return compute_integer(op, result, operands);
  }
  const DefaultFloatEnvironment environment;
  if (grammar::has(op, ir::Trait::Lanewise)) return compute_float(op, result, operands);
  if (result.kind == operands[0].shape.kind) return compute_linear(op, result, operands);
  return compute_packing(op, result, operands[0]);
}

}  // namespace sinter::rewrite
