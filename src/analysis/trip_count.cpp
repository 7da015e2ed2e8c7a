#include "analysis/trip_count.hpp"

#include <algorithm>
#include <array>

#include "eval/compute.hpp"
#include "ir/constants.hpp"
#include "ir/control.hpp"
#include "ir/walk.hpp"

namespace sinter::analysis {

using namespace ir;

namespace {

/// The slice of a loop that one test depends on, as a straight list of steps.
class Simulation {
 public:
  Simulation(const Module& module, const Inst& loop)
      : module_(module),
        body_(module.first_region(loop)),
        continuing_(module[body_].next),
        back_edge_(module[back_edge_of(module, body_)]) {}

  /// Returns false if `condition` depends on anything but constants and counters.
  bool prepare(Value condition) {
    const std::optional<uint32_t> found = slot_for(condition, 0);
    if (!found) return false;
    condition_ = *found;
    test_steps_ = static_cast<uint32_t>(slots_.size());
    return true;
  }

  /// Adds what the counters' next values depend on.
  bool prepare_steps() {
    if (back_edge_.op != Op::Jump) return false;
    for (uint32_t i = 0; i < slots_.size(); ++i) {
      if (!slots_[i].is_counter) continue;
      const std::optional<uint32_t> next =
          slot_for(back_edge_.operand(module_[slots_[i].value].position()), 0);
      if (!next) return false;
      slots_[i].operands[0] = *next;
    }
    return true;
  }

  std::optional<bool> test() {
    return run(0, test_steps_) ? std::optional(slots_[condition_].bits != 0) : std::nullopt;
  }

  bool advance() {
    if (!run(test_steps_, slots_.size())) return false;
    std::array<uint64_t, kMaxSlots> next{};
    for (uint32_t i = 0; i < slots_.size(); ++i) next[i] = slots_[slots_[i].operands[0]].bits;
    for (uint32_t i = 0; i < slots_.size(); ++i) {
      if (slots_[i].is_counter) slots_[i].bits = next[i];
    }
    return true;
  }

 private:
  static constexpr uint32_t kMaxSlots = 24;
  static constexpr uint32_t kMaxOperands = 3;

  struct Slot {
    Value value;
    uint64_t bits = 0;
    bool is_counter = false;
    bool is_computed = false;
    /// For a counter, the first is its next value.
    std::array<uint32_t, kMaxOperands> operands{};
  };

  eval::Shape shape_of(Value value) const {
    const TypeFacts type = facts_of(module_, value);
    return {type.kind, type.width, 1};
  }

  std::optional<uint32_t> slot_for(Value stale, uint32_t depth) {
    const Value value = module_.resolve(stale);
    const Slot* known = std::ranges::find(slots_, value, &Slot::value);
    if (known != slots_.end()) return static_cast<uint32_t>(known - slots_.begin());
    const Inst& inst = module_[value];
    if (depth == kMaxSlots || !facts(module_, inst.type).is_scalar()) return std::nullopt;

    Slot slot = {.value = value, .is_counter = inst.op == Op::Param && inst.parent == body_};
    if (inst.op == Op::Param && inst.parent == continuing_) {
      const Value argument = continue_argument(inst.position());
      return argument ? slot_for(argument, depth + 1) : std::nullopt;
    }
    const Value source = slot.is_counter ? module_.resolve(inst.initializer()) : value;
    if (const std::optional<uint64_t> bits = known_bits(module_, source)) {
      slot.bits = *bits;
    } else if (inst.has(Trait::Pure) && !inst.decorations && inst.literal_count == 0 &&
               inst.operand_count - 1 < kMaxOperands) {
      slot.is_computed = true;
      for (uint32_t i = 0; i < inst.operand_count; ++i) {
        const std::optional<uint32_t> operand = slot_for(inst.operand(i), depth + 1);
        if (!operand) return std::nullopt;
        slot.operands[i] = *operand;
      }
    } else {
      return std::nullopt;
    }
    if (slots_.full()) return std::nullopt;
    slots_.push_back(slot);
    return slots_.size() - 1;
  }

  /// What every jump to the continuing region passes at `position`, if they agree.
  Value continue_argument(uint32_t position) const {
    Value argument;
    bool agree = true;
    walk(module_, body_, [&](Value /*value*/, const Inst& inst) {
      if (inst.op != Op::Jump || inst.target() != continuing_) return;
      agree = agree && (!argument || argument == inst.operand(position));
      argument = inst.operand(position);
    });
    return agree ? argument : Value();
  }

  bool run(uint32_t first, uint32_t end) {
    for (Slot& slot : std::span(slots_.data() + first, end - first)) {
      if (!slot.is_computed) continue;
      const Inst& inst = module_[slot.value];
      std::array<eval::Numbers, kMaxOperands> operands;
      for (uint32_t i = 0; i < inst.operand_count; ++i) {
        const Slot& operand = slots_[slot.operands[i]];
        operands[i] = {shape_of(operand.value), {{{operand.bits}}}};
      }
      const std::optional<eval::Computed> result = eval::compute(
          inst.op, shape_of(slot.value), std::span(operands).first(inst.operand_count));
      // A count must not hang on how a device rounds.
      if (!result || result->fidelity != eval::Fidelity::Exact) return false;
      slot.bits = result->columns[0][0];
    }
    return true;
  }

  const Module& module_;
  RegionId body_;
  RegionId continuing_;
  const Inst& back_edge_;
  InlineVector<Slot, kMaxSlots> slots_;
  uint32_t condition_ = 0;
  uint32_t test_steps_ = 0;
};

}  // namespace

std::optional<TripCount> count_trips(const Module& module, const Inst& loop, uint32_t max_passes) {
  // No iteration can get round either of these two.
  for (const Value test : {first_construct(module, module.first_region(loop)),
                           loop_test_of(module, module.second_region(loop))}) {
    const std::optional<ConditionalExit> exit = as_loop_test(module, loop, test);
    Simulation simulation(module, loop);
    if (!exit || !simulation.prepare(module[test].condition())) continue;
    for (uint32_t passes = 0; passes <= max_passes; ++passes) {
      const std::optional<bool> holds = simulation.test();
      if (holds == exit->when) return TripCount{test, passes};
      if (!holds || (passes == 0 && !simulation.prepare_steps()) || !simulation.advance()) break;
    }
  }
  return std::nullopt;
}

Value test_passed_on_entry(const Module& module, const Inst& loop) {
  const Value test = first_construct(module, module.first_region(loop));
  const std::optional<ConditionalExit> exit = as_loop_test(module, loop, test);
  Simulation simulation(module, loop);
  const bool passes =
      exit && simulation.prepare(module[test].condition()) && simulation.test() == !exit->when;
  return passes ? test : Value();
}

}  // namespace sinter::analysis
