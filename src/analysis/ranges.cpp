#include "analysis/ranges.hpp"

#include <algorithm>
#include <bit>

#include "ir/constants.hpp"
#include "ir/control.hpp"

namespace sinter::analysis {

using namespace ir;

namespace {

Range lesser(Range a, Range b) { return {std::min(a.low, b.low), std::min(a.high, b.high)}; }
Range greater(Range a, Range b) { return {std::max(a.low, b.low), std::max(a.high, b.high)}; }

Range product(Range a, Range b) {
  const auto [low, high] =
      std::minmax({a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high});
  return {low, high};
}

std::optional<Range> natural_result(Op op, Range a, Range b) {
  switch (op) {
    case Op::BitwiseOr:
    case Op::BitwiseXor:
      return Range{
          0, static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(a.high | b.high) + 1)) - 1};
    // Division by zero may give anything, and a clamp on that must stay.
    case Op::UDiv:
    case Op::SDiv: return b.low > 0 ? std::optional(Range{0, a.high / b.low}) : std::nullopt;
    case Op::SMod:
    case Op::SRem: return b.low > 0 ? std::optional(Range{0, b.high - 1}) : std::nullopt;
    case Op::GlslUMax: return greater(a, b);
    default: return std::nullopt;
  }
}

}  // namespace

std::optional<Order> as_order(const Inst& inst) {
  const auto order = [&](size_t less, bool or_equal, bool is_signed) {
    return Order{inst.operand(less), inst.operand(1 - less), or_equal, is_signed};
  };
  switch (inst.op) {
    case Op::SLessThan: return order(0, false, true);
    case Op::ULessThan: return order(0, false, false);
    case Op::SLessThanEqual: return order(0, true, true);
    case Op::ULessThanEqual: return order(0, true, false);
    case Op::SGreaterThan: return order(1, false, true);
    case Op::UGreaterThan: return order(1, false, false);
    case Op::SGreaterThanEqual: return order(1, true, true);
    case Op::UGreaterThanEqual: return order(1, true, false);
    default: return std::nullopt;
  }
}

bool Ranges::covers(Value value) const {
  const TypeFacts type = facts_of(module_, value);
  return type.kind == ScalarKind::Int && type.is_scalar() && type.width <= 32;
}

Range Ranges::whole_range(Value value) const {
  const int64_t half = int64_t{1} << (facts_of(module_, value).width - 1);
  return {-half, half - 1};
}

Range Ranges::of(Value value) const {
  if (const std::optional<uint64_t> bits = known_bits(module_, value)) {
    const int64_t number = sign_extend(*bits, facts_of(module_, value).width);
    return {number, number};
  }
  return ranges_.get(value).value_or(whole_range(value));
}

std::optional<Range> Ranges::derive(const Inst& inst) const {
  const Values operands = inst.operands().subspan(inst.op == Op::Select ? 1 : 0);
  if (operands.empty() || !std::ranges::all_of(operands, [&](Value v) { return covers(v); })) {
    return std::nullopt;
  }
  const Range a = of(operands[0]);
  const Range b = of(operands[operands.size() > 1 ? 1 : 0]);
  const uint32_t width = facts_of(module_, operands[0]).width;
  const auto all_ones = static_cast<int64_t>(width_mask(width));
  const bool is_fixed_shift = b.low == b.high && b.low >= 0 && b.low < width;
  switch (inst.op) {
    case Op::Bitcast:
    case Op::SConvert: return a;
    case Op::UConvert: return a.is_natural() ? a : Range{0, all_ones};
    case Op::IAdd: return Range{a.low + b.low, a.high + b.high};
    case Op::ISub: return Range{a.low - b.high, a.high - b.low};
    case Op::IMul: return product(a, b);
    case Op::Select: return Range{std::min(a.low, b.low), std::max(a.high, b.high)};
    case Op::BitCount: return Range{0, width};
    case Op::GlslSMin: return lesser(a, b);
    case Op::GlslSMax: return greater(a, b);
    case Op::GlslSClamp:
    case Op::GlslUClamp: {
      const Range most = of(operands[2]);
      // Bounds that cross may give anything.
      if (b.high > most.low) return std::nullopt;
      if (inst.op == Op::GlslSClamp) return lesser(greater(a, b), most);
      return b.is_natural() ? std::optional(Range{0, most.high}) : std::nullopt;
    }
    case Op::BitwiseAnd:
    case Op::GlslUMin:
      return Range{
          0, std::min(a.is_natural() ? a.high : all_ones, b.is_natural() ? b.high : all_ones)};
    case Op::UMod: return Range{0, b.low > 0 ? b.high - 1 : all_ones};
    case Op::ShiftLeftLogical:
      return is_fixed_shift ? std::optional(product(a, {int64_t{1} << b.low, int64_t{1} << b.low}))
                            : std::nullopt;
    case Op::ShiftRightArithmetic:
      return is_fixed_shift ? std::optional(Range{a.low >> b.low, a.high >> b.low}) : std::nullopt;
    case Op::ShiftRightLogical:
      return is_fixed_shift ? std::optional(Range{0, (a.is_natural() ? a.high : all_ones) >> b.low})
                            : std::nullopt;
    default: return a.is_natural() && b.is_natural() ? natural_result(inst.op, a, b) : std::nullopt;
  }
}

void Ranges::define(Value value) {
  if (!covers(value) || !module_[value].has(Trait::Pure)) return;
  const std::optional<Range> range = derive(module_[value]);
  const Range whole = whole_range(value);
  // A result that may have wrapped round could be anything.
  if (range && range->low >= whole.low && range->high <= whole.high) ranges_[value] = range;
}

// A counter that goes up by a constant, and leaves the loop at its first construct unless it is
// below some limit, never falls below its start if the step cannot overflow.
void Ranges::enter_loop(const Inst& loop) {
  const RegionId body = module_.first_region(loop);
  const Inst& back_edge = module_[back_edge_of(module_, body)];
  const Value test = first_construct(module_, body);
  const std::optional<ConditionalExit> exit = as_loop_test(module_, loop, test);
  if (!exit || back_edge.op != Op::Jump) return;
  std::optional<Order> order = as_order(module_[module_[test].condition()]);
  if (!order) return;
  if (exit->when) order = order->negated();
  const Inst& counter = module_[order->less];
  if (counter.op != Op::Param || counter.parent != body || !covers(order->less)) return;
  const Inst& step = module_[back_edge.operand(counter.position())];
  if (step.op != Op::IAdd || step.operand(0) != order->less) return;
  const Range start = of(counter.initializer());
  const Range limit = of(order->greater);
  const Range stride = of(step.operand(1));
  const int64_t last = limit.high - order->gap() + stride.high;
  if (stride.is_natural() && last <= whole_range(order->less).high &&
      (order->is_signed || (start.is_natural() && limit.is_natural()))) {
    ranges_[order->less] = Range{start.low, std::max(start.high, last)};
  }
}

void Ranges::narrow(Value value, Range range) {
  const Range before = of(value);
  const Range after = {std::max(before.low, range.low), std::min(before.high, range.high)};
  // An empty range means dead code, about which nothing need be said.
  if (after.low > after.high) return;
  // Each use of an Undef may see another value.
  if (module_[value].op == Op::Undef) return;
  undo_.emplace_back(value, ranges_.get(value));
  ranges_[value] = after;
}

void Ranges::assume(Value condition, bool holds) {
  std::optional<Order> order = as_order(module_[condition]);
  if (!order || !covers(order->less)) return;
  if (!holds) order = order->negated();
  const Range less = of(order->less);
  const Range more = of(order->greater);
  if (order->is_signed) {
    narrow(order->less, {less.low, more.high - order->gap()});
    narrow(order->greater, {less.low + order->gap(), more.high});
  } else if (more.is_natural()) {
    narrow(order->less, {0, more.high - order->gap()});
    narrow(order->greater, {std::max<int64_t>(less.low, 0) + order->gap(), more.high});
  }
}

void Ranges::truncate(size_t size) {
  for (; undo_.size() > size; undo_.pop_back()) ranges_[undo_.back().first] = undo_.back().second;
}

std::optional<bool> Ranges::decide(const Inst& comparison) const {
  const bool is_equality = comparison.op == Op::IEqual || comparison.op == Op::INotEqual;
  const std::optional<Order> order = as_order(comparison);
  if ((!order && !is_equality) || !covers(comparison.operand(0))) return std::nullopt;
  const Range a = of(order ? order->less : comparison.operand(0));
  const Range b = of(order ? order->greater : comparison.operand(1));
  if (!order) {
    const bool are_apart = a.high < b.low || b.high < a.low;
    return are_apart ? std::optional(comparison.op == Op::INotEqual) : std::nullopt;
  }
  if (!order->is_signed && !(a.is_natural() && b.is_natural())) return std::nullopt;
  if (a.high + order->gap() <= b.low) return true;
  if (a.low + order->gap() > b.high) return false;
  return std::nullopt;
}

}  // namespace sinter::analysis
