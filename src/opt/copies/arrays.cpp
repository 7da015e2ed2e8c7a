#include "opt/copies/arrays.hpp"

#include "analysis/memory.hpp"
#include "ir/types.hpp"
#include "ir/walk.hpp"

namespace sinter::opt {

using namespace ir;

void LocalArrays::survey(RegionId body) {
  arrays_.clear();
  walk(module_, body, [&](Value value, const Inst& inst) { visit(value, inst); });
}

void LocalArrays::visit(Value value, const Inst& inst) {
  if (inst.op == Op::Variable) {
    const TypeFacts type = facts(module_, pointee_of(module_, value));
    if (!type.is_data || type.has_opaque_part || !analysis::is_plain_variable(module_, inst))
      return;
    arrays_.push_back({.variable = value});
    numbers_[value] = static_cast<uint32_t>(arrays_.size());
  }
  for (uint32_t i = 0; !arrays_.empty() && i < inst.operand_count; ++i) {
    LocalArray* const array = find(inst.operand(i));
    if (array == nullptr) continue;
    const bool is_access = i == 0 && (inst.op == Op::Load || inst.op == Op::Store);
    if (is_access && !inst.decorations && analysis::is_plain_access(module_, inst.spec())) {
      (inst.op == Op::Load ? array->loads : array->stores).push_back(value);
      if (inst.op == Op::Store) array->last_store = ++stores_;
    } else if (inst.is_access_chain() && inst.pointer() == array->variable) {
      array->chains.push_back(value);
      numbers_[value] = numbers_.get(array->variable);
    } else {
      array->escapes = true;
    }
  }
}

}  // namespace sinter::opt
