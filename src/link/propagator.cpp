#include "link/propagator.hpp"

#include <algorithm>
#include <bit>

#include "analysis/cost.hpp"
#include "ir/constants.hpp"

namespace sinter::linker {
namespace {

using namespace ir;

/// Of each lane that is loaded, in the units of `analysis::cost_of`.
constexpr int kUniformCost = 2;
/// Counts every instruction of an expression, each time that it is used.
constexpr int kMaxMovedInstructions = 64;

/// The most that a consumer may spend in place of one input. A control stage runs about once for
/// each vertex, as its producer did, but the others run many times.
int cost_limit(ShaderStage consumer) {
  if (consumer == ShaderStage::TessellationControl) return 64;
  return consumer == ShaderStage::Geometry ? 14 : 12;
}

}  // namespace

bool Propagator::agree(Lane& only, Lane stored) const {
  if (!only.value) only = stored;
  return !stored.value || are_equal(producer_, only, stored);
}

std::optional<Fate> Propagator::fate_of(Lane lane, Value input) {
  if (!lane.value) return Fate::Removed;
  if (constant_bits(producer_, lane)) return Fate::Constant;
  int budget = kMaxMovedInstructions;
  std::vector<Value> parts;
  const bool moves = can_move(lane.value, budget, parts) &&
                     cost(lane.value, 1U << lane.index) <= cost_limit(consumer_.kind()) &&
                     keeps_last_bits(parts, input);
  return moves ? std::optional(Fate::MovedToConsumer) : std::nullopt;
}

Value Propagator::compute(Builder& builder, Lane lane, Value type) {
  if (const std::optional<uint64_t> bits = lane.value ? constant_bits(producer_, lane) : 0) {
    return make_scalar(consumer_.module(), type, *bits);
  }
  Mover::Copies copies;
  const Value copy = mover_.copy(builder, lane.value, copies);
  return facts_of(consumer_.module(), copy).is_vector() ? builder.extract(copy, lane.index) : copy;
}

bool Propagator::can_move(Value value, int& budget, std::vector<Value>& parts) {
  if (--budget < 0) return false;
  if (mover_.can_copy_leaf(value)) return true;
  const Inst& inst = producer_[value];
  parts.push_back(value);
  return mover_.can_copy_operation(inst) && std::ranges::all_of(inst.operands(), [&](Value part) {
           return can_move(part, budget, parts);
         });
}

/// The first part is the value that is stored.
bool Propagator::keeps_last_bits(Values parts, Value input) {
  const auto rounds = [&](Value part) {
    return analysis::LastBits::rounds(producer_, producer_[part]);
  };
  if (std::ranges::none_of(parts, rounds)) return true;
  if (!producer_bits_ || !consumer_bits_) {
    producer_bits_.emplace(producer_);
    consumer_bits_.emplace(consumer_.module());
  }
  producer_bits_->raise(parts[0], consumer_bits_->of(input));
  return std::ranges::all_of(parts, [&](Value part) { return producer_bits_->may_move(part); });
}

int Propagator::cost(Value value, LaneMask lanes) const {
  const Inst& inst = producer_[value];
  if (producer_.is_global(value)) return 0;
  const uint32_t count = facts(producer_, inst.type).lanes;
  // Whatever uses a matrix for one lane reads a row of it.
  const int width = count == 0 ? 4 : std::popcount(lanes & ((1U << count) - 1));
  if (inst.op == Op::Load) return width * kUniformCost;
  auto total = static_cast<int>(analysis::cost_of(producer_, inst, lanes));
  // A vector that gives several lanes is visited once, so the work stays within the budget.
  std::vector<std::pair<Value, LaneMask>> sources;
  analysis::for_each_source(producer_, inst, lanes, [&](Value operand, LaneMask mask) {
    if (sources.empty() || sources.back().first != operand) sources.emplace_back(operand, 0);
    sources.back().second |= mask;
  });
  for (const auto& [operand, mask] : sources) total += cost(operand, mask);
  return total;
}

}  // namespace sinter::linker
