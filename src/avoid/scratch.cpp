#include "avoid/scratch.hpp"

#include <algorithm>
#include <vector>

#include "ir/types.hpp"
#include "ir/versions.hpp"
#include "support/stack.hpp"

namespace sinter::avoid {

using namespace ir;

void Scratch::store(Value variable, Value value) {
  builder_.store(variable, convert(value, pointee_of(module_, variable)));
}

Value Scratch::load(Value variable, Value type, Flags flags) {
  return builder_.keeping_non_uniform(convert(builder_.load(variable, flags), type), flags);
}

Value Scratch::convert(Value value, Value type) {
  return module_[value].type == type ? value : builder_.build(Op::CopyLogical, type, {value});
}

Value Scratch::plain_type(Value type) {
  if (stack_is_low()) return on_fresh_stack([&] { return plain_type(type); });
  const Inst& inst = module_[type];
  const bool is_aggregate = inst.op == Op::TypeStruct || inst.op == Op::TypeArray;
  if (!is_aggregate || !is_at_least(module_, 1, 5)) return type;
  if (!plain_types_.get(type)) {
    std::vector<Value> parts;
    for (const Value part : inst.operands()) parts.push_back(plain_type(part));
    const bool is_plain = !inst.decorations && std::ranges::equal(parts, inst.operands());
    const Value plain = is_plain ? type : module_.intern({inst.op, {}, parts});
    plain_types_[type] = plain;
  }
  return plain_types_.get(type);
}

}  // namespace sinter::avoid
