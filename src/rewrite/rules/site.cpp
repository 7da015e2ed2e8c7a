#include "rewrite/rules/site.hpp"

#include <algorithm>

#include "ir/constants.hpp"
#include "rewrite/folds.hpp"

namespace sinter::rewrite {
namespace rules {

Node Node::operator[](uint32_t index) const { return {module_, inst_.operand(index)}; }

bool Node::is_splat() const {
  if (inst_.op != ir::Op::CompositeConstruct) return false;
  const ir::Values parts = inst_.operands();
  return parts.size() > 1 && parts.size() == ir::facts(module_, inst_.type).lanes &&
         std::equal(parts.begin() + 1, parts.end(), parts.begin());
}

Known Node::classify() const {
  const ir::Inst* first = &inst_;
  while (first->op == ir::Op::ConstantComposite && first->operand_count != 0) {
    first = &module_[first->operand(0)];
  }
  if (first->op != ir::Op::Constant) {
    return first->op == ir::Op::ConstantTrue ? Known::One : Known::Zero;
  }
  const ir::TypeFacts type = ir::facts(module_, first->type);
  if (type.kind == ir::ScalarKind::None) return Known::Other;
  const uint64_t high = type.width == 64 ? first->literal(1) : 0;
  const uint64_t bits = (high << 32 | first->literal(0)) & ir::width_mask(type.width);
  if (type.kind == ir::ScalarKind::Int) {
    const int64_t value = ir::sign_extend(bits, type.width);
    return value == 0    ? Known::Zero
           : value == 1  ? Known::One
           : value == -1 ? Known::MinusOne
                         : Known::Other;
  }
  const uint64_t magnitude = bits & ir::width_mask(type.width - 1U);
  const uint64_t one = type.width == 32 ? 0x3F800000 : type.width == 16 ? 0x3C00 : 0x3FFULL << 52;
  if (magnitude == one) return bits == one ? Known::One : Known::MinusOne;
  return magnitude == 0 ? Known::Zero : Known::Other;
}

}  // namespace rules

ir::Value apply_rules(ir::Builder& builder, const ir::InstSpec& spec) {
  rules::Site site(builder, spec);
  return rules::match(site) ? site.result() : ir::Value();
}

}  // namespace sinter::rewrite
