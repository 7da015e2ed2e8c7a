#include "descriptors/shapes.hpp"

#include <algorithm>

#include "ir/decorations.hpp"
#include "ir/types.hpp"
#include "support/stack.hpp"

namespace sinter::descriptors {

using namespace ir;

uint32_t part_count(const Module& module, Value type, Aggregates kinds) {
  const Value element = innermost_element(module, type);
  const TypeFacts known = facts(module, element);
  const bool has_struct = module[element].op == Op::TypeStruct && !known.is_block &&
                          !known.is_buffer_block &&
                          !has_decoration(module, element, grammar::Decoration::Offset);
  const bool comes_apart = (kinds.has(Aggregate::Array) && element != type) ||
                           (kinds.has(Aggregate::Struct) && has_struct);
  return comes_apart ? member_count(module, type).value_or(0) : 0;
}

uint64_t Numbering::before(Value type, uint32_t part) {
  constexpr uint64_t kMost = uint64_t{1} << 32;
  if (is_array(module_[type])) return std::min(part * total(module_[type].operand(0)), kMost);
  uint64_t sum = 0;
  for (const Value member : module_[type].operands().first(part)) sum += total(member);
  return std::min(sum, kMost);
}

uint64_t Numbering::total(Value type) {
  if (stack_is_low()) return on_fresh_stack([&] { return total(type); });
  if (totals_.get(type) == 0) {
    const uint32_t parts = part_count(module_, type, kAllAggregates);
    const uint64_t count = parts == 0 ? 1 : before(type, parts);
    totals_[type] = count;
  }
  return totals_.get(type);
}

}  // namespace sinter::descriptors
