#include "ir/constants.hpp"
#include "rewrite/folds.hpp"

namespace sinter::rewrite {

ir::Value apply_rules(ir::Builder& builder, const ir::InstSpec& spec) {
  if (spec.op != ir::Op::Select) return {};
  if (spec.operands[1] == spec.operands[2]) return spec.operands[1];
  const std::optional<uint64_t> condition = ir::known_bits(builder.module(), spec.operands[0]);
  return condition ? spec.operands[*condition != 0 ? 1 : 2] : ir::Value();
}

}  // namespace sinter::rewrite
