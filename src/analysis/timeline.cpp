#include "analysis/timeline.hpp"

#include <algorithm>

#include "analysis/memory.hpp"
#include "support/stack.hpp"

namespace sinter::analysis {

using namespace ir;

void Timeline::survey(RegionId body) {
  effects_.clear();
  depth_ = 0;
  visit(body, 0);
}

void Timeline::visit(RegionId region, uint32_t depth) {
  if (stack_is_low()) return on_fresh_stack([&] { visit(region, depth); });
  depth_ = std::max(depth_, depth);
  for (const Value param : module_[region].params) positions_[param] = ++count_;
  for (const Value value : module_.insts(region)) {
    const Inst& inst = module_[value];
    positions_[value] = ++count_;
    if (inst.is_construct()) {
      for (const RegionId inner : module_.regions(inst)) visit(inner, depth + 1);
      regions_[inst.merge()].end = count_;
      for (const Value result : module_[inst.merge()].params) positions_[result] = ++count_;
    } else if (inst.op == Op::Jump) {
      ++regions_[inst.target()].jumps;
    } else if (!inst.has(Trait::Terminator) && has_effects(module_, inst)) {
      effects_.push_back(value);
    }
  }
  regions_[region].end = count_;
}

void Timeline::adopt(uint32_t count, Value model) {
  const uint32_t place = position(model);
  for (uint32_t index = count; index < module_.value_count(); ++index) {
    if (!module_.is_global(Value(index))) positions_[Value(index)] = place;
  }
}

Value Timeline::loop_since(uint32_t start, Value value) const {
  Value loop;
  for (; position(value) > start; value = module_[module_[value].parent].owner) {
    if (module_[value].op == Op::Loop) loop = value;
  }
  return loop;
}

uint32_t Timeline::reach(uint32_t start, Value value) const {
  const Value loop = loop_since(start, value);
  return end_of(loop ? loop : value);
}

std::span<const Value> Timeline::effects(uint32_t start, uint32_t end) const {
  const auto after = [&](uint32_t place) {
    return std::ranges::partition_point(effects_, [&](Value v) { return position(v) <= place; });
  };
  return {after(start), after(end)};
}

}  // namespace sinter::analysis
