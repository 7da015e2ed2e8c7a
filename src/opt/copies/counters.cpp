#include "opt/copies/counters.hpp"

#include "analysis/ranges.hpp"
#include "ir/constants.hpp"
#include "ir/control.hpp"
#include "ir/types.hpp"

namespace sinter::opt {
namespace {

using namespace ir;

bool counts_up_by_one(const Module& module, Value param) {
  const RegionId body = module[param].parent;
  const Value back_edge = back_edge_of(module, body);
  if (!back_edge) return false;
  const Inst* next = &module[module[back_edge].operand(module[param].position())];
  const Inst& last = module[module[body].last];
  if (next->op == Op::Param && next->parent == module[body].next && last.op == Op::Jump &&
      last.target() == next->parent) {
    next = &module[last.operand(next->position())];
  }
  return next->op == Op::IAdd && next->operand(0) == param &&
         known_index(module, next->operand(1)) == 1;
}

}  // namespace

std::optional<Counter> as_counter(const Module& module, Value value) {
  const Inst& param = module[value];
  if (!is_loop_param(module, param) || facts(module, param.type).width != 32) return std::nullopt;
  const uint64_t first = known_index(module, param.initializer()).value_or(UINT64_MAX);
  // Each use of a counter asks, so the test must come soon.
  const Value test = first_construct(module, param.parent, /*within=*/64);
  const std::optional<ConditionalExit> exit =
      as_loop_test(module, module[module[param.parent].owner], test);
  if (first > INT32_MAX || !exit || !counts_up_by_one(module, value)) return std::nullopt;
  std::optional<analysis::Order> order = analysis::as_order(module[module[test].condition()]);
  if (order && exit->when) order = order->negated();
  if (!order || order->less != value) return std::nullopt;

  Counter counter = {value, static_cast<uint32_t>(first), order->greater, order->is_signed};
  const std::optional<uint64_t> bound = known_index(module, order->greater);
  if (!bound) return order->or_equal ? std::nullopt : std::optional(counter);
  if (*bound > INT32_MAX || *bound < first + order->gap()) return std::nullopt;
  counter.last = static_cast<uint32_t>(*bound - order->gap());
  return counter;
}

}  // namespace sinter::opt
