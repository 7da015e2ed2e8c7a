#include "ir/cloner.hpp"

#include "support/stack.hpp"

namespace sinter::ir {

inline Value Cloner::copy_of(Value value) {
  const Value copy = module_.duplicate(module_[value]);
  const Inst& inst = module_[copy];
  bool is_alike = true;
  for (Value& operand : std::span(inst.words, inst.operand_count)) {
    const Op was = module_[operand].op;
    is_alike &= was != Op::Param && was != Op::Replaced;
    operand = mapped(operand);
  }
  if (is_alike) module_.settle(copy, module_[value].settling);
  return copy;
}

void Cloner::clone_before(RegionId source, RegionId target, Value before, Value end) {
  if (stack_is_low()) return on_fresh_stack([&] { clone_before(source, target, before, end); });
  for (Value value = module_[source].first; value && value != end; value = module_[value].next) {
    const Inst& original = module_[value];
    const Value copy = copy_of(value);
    module_.insert(target, before, copy);
    map(value, copy);
    if (module_.has_records()) clone_records(value, copy);
    if (original.has(Trait::Pure)) continue;
    if (original.op == Op::Jump) {
      const RegionId label = regions_.get(original.target());
      module_.edit(copy).link = (label ? label : original.target()).index();
    } else if (original.is_construct()) {
      clone_regions(original, copy);
    }
  }
}

void Cloner::clone_records(Value original, Value copy) {
  for (const Value record : module_.list(module_.first_record(original))) {
    module_.attach_record(copy, copy_of(record));
  }
}

void Cloner::clone_regions(const Inst& original, Value copy) {
  RegionId last;
  for (const RegionId id : module_.labels(original)) {
    const Region& region = module_[id];
    last = module_.add_region(copy, region.kind, last);
    module_.edit(last).is_default = region.is_default;
    module_.edit(last).case_values = region.case_values;
    map(id, last);
    for (const Value param : region.params) {
      const Inst& inst = module_[param];
      const Value twin = module_.add_param(last, inst.type, mapped(inst.initializer()));
      module_.edit(twin).flags = inst.flags;
      module_.edit(twin).decorations = inst.decorations;
      map(param, twin);
    }
  }
  for (const RegionId id : module_.regions(original)) clone(id, regions_.get(id));
}

}  // namespace sinter::ir
