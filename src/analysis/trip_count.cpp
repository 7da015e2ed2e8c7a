#include "analysis/trip_count.hpp"

#include <algorithm>
#include <array>

#include "eval/compute.hpp"
#include "ir/constants.hpp"
#include "ir/control.hpp"
#include "ir/walk.hpp"
#include "support/small_vector.hpp"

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
    for (Slot& slot : slots_) slot.next_bits = slots_[slot.operands[0]].bits;
    for (Slot& slot : slots_) {
      if (slot.is_counter) slot.bits = slot.next_bits;
    }
    return true;
  }

  /// The steps are those of one way to continue. Whether every other way passes the same is asked
  /// last, as it takes a walk of all the loops within.
  bool holds_on_every_path() const {
    return relayed_.empty() || !any_inst(module_, body_, [&](const Inst& inst) {
             return continues(inst) && std::ranges::any_of(relayed_, [&](uint32_t position) {
                      return inst.operand(position) != continue_->operand(position);
                    });
           });
  }

 private:
  static constexpr uint32_t kMaxSlots = 24;
  static constexpr uint32_t kMaxOperands = 3;

  struct Slot {
    Value value;
    eval::Shape shape;
    uint64_t bits = 0;
    uint64_t next_bits = 0;
    bool is_counter = false;
    bool is_computed = false;
    /// For a counter, the first is its next value.
    std::array<uint32_t, kMaxOperands> operands{};
  };

  bool continues(const Inst& inst) const {
    return inst.op == Op::Jump && inst.target() == continuing_;
  }

  std::optional<uint32_t> slot_for(Value stale, uint32_t depth) {
    const Value value = module_.resolve(stale);
    const Slot* known = std::ranges::find(slots_, value, &Slot::value);
    if (known != slots_.end()) return static_cast<uint32_t>(known - slots_.begin());
    const Inst& inst = module_[value];
    const TypeFacts type = facts(module_, inst.type);
    if (depth == kMaxSlots || !type.is_scalar()) return std::nullopt;

    Slot slot = {.value = value,
                 .shape = {type.kind, type.width, 1},
                 .is_counter = inst.op == Op::Param && inst.parent == body_};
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

  /// What the last jump to the continuing region passes at `position`.
  Value continue_argument(uint32_t position) {
    const auto take = [&](const Inst& inst) {
      if (continues(inst)) continue_ = &inst;
      return continue_ != nullptr;
    };
    if (continue_ == nullptr && !any_inst(module_, body_, take)) return {};
    relayed_.push_back(position);
    return continue_->operand(position);
  }

  bool run(uint32_t first, uint32_t end) {
    for (Slot& slot : std::span(slots_.data() + first, end - first)) {
      if (!slot.is_computed) continue;
      const Inst& inst = module_[slot.value];
      for (uint32_t i = 0; i < inst.operand_count; ++i) {
        const Slot& operand = slots_[slot.operands[i]];
        numbers_[i].shape = operand.shape;
        numbers_[i].columns[0][0] = operand.bits;
      }
      const std::optional<eval::Computed> result =
          eval::compute(inst.op, slot.shape, std::span(numbers_).first(inst.operand_count));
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
  /// The parameters of the continuing region that the slots go through, and the jump that they
  /// follow.
  SmallVector<uint32_t, 32> relayed_;
  const Inst* continue_ = nullptr;
  std::array<eval::Numbers, kMaxOperands> numbers_;
  uint32_t condition_ = 0;
  uint32_t test_steps_ = 0;
};

/// `condition ? sides[1] : sides[0]`. A side is null if it is not known.
struct Choice {
  Value condition;
  std::array<Value, 2> sides;
};

/// Front ends write `a && b` as a Select, or as the result of an If.
std::optional<Choice> as_choice(const Module& module, const Inst& inst) {
  if (inst.op == Op::Select) return Choice{inst.operand(0), {inst.operand(2), inst.operand(1)}};
  if (inst.op != Op::Param || module[inst.parent].kind != RegionKind::Merge) return std::nullopt;
  const Inst& op_if = module[module[inst.parent].owner];
  if (op_if.op != Op::If) return std::nullopt;
  const auto result_of = [&](RegionId arm) {
    const Inst& last = module[module[arm].last];
    const bool is_only_exit =
        last.op == Op::Jump && last.target() == inst.parent && !first_construct(module, arm);
    return is_only_exit ? last.operand(inst.position()) : Value();
  };
  return Choice{op_if.condition(),
                {result_of(module.second_region(op_if)), result_of(module.first_region(op_if))}};
}

class TripCounter {
 public:
  TripCounter(const Module& module, const Inst& loop, uint32_t max_passes)
      : module_(module), loop_(loop), max_passes_(max_passes) {}

  std::optional<TripCount> count_by(Value test) const {
    const std::optional<ConditionalExit> exit = as_loop_test(module_, loop_, test);
    if (!exit) return std::nullopt;
    const Value condition = module_[test].condition();
    if (const auto passes = simulate(condition, exit->when)) return TripCount{test, *passes, true};
    if (const auto passes = bound(condition, exit->when, 0)) return TripCount{test, *passes, false};
    return std::nullopt;
  }

 private:
  static constexpr uint32_t kMaxDepth = 3;

  /// How many iterations go by before `condition` is `wanted`.
  std::optional<uint32_t> simulate(Value condition, bool wanted) const {
    Simulation simulation(module_, loop_);
    if (!simulation.prepare(condition)) return std::nullopt;
    for (uint32_t passes = 0; passes <= max_passes_; ++passes) {
      const std::optional<bool> holds = simulation.test();
      if (holds == wanted)
        return simulation.holds_on_every_path() ? std::optional(passes) : std::nullopt;
      if (!holds || (passes == 0 && !simulation.prepare_steps()) || !simulation.advance()) break;
    }
    return std::nullopt;
  }

  /// The same at most, from a part of `condition` that is enough to make it `wanted`.
  std::optional<uint32_t> bound(Value condition, bool wanted, uint32_t depth) const {
    if (depth == kMaxDepth) return std::nullopt;
    const auto by_part = [&](Value part, bool value) -> std::optional<uint32_t> {
      if (!part) return std::nullopt;
      const std::optional<uint32_t> passes = simulate(part, value);
      return passes ? passes : bound(part, value, depth + 1);
    };
    const Inst& inst = module_[module_.resolve(condition)];
    if (inst.op == Op::LogicalNot) return by_part(inst.operand(0), !wanted);
    if (inst.op == (wanted ? Op::LogicalOr : Op::LogicalAnd)) {
      const std::optional<uint32_t> passes = by_part(inst.operand(0), wanted);
      return passes ? passes : by_part(inst.operand(1), wanted);
    }
    const std::optional<Choice> choice = as_choice(module_, inst);
    if (!choice) return std::nullopt;
    for (const bool side : {false, true}) {
      const Value result = choice->sides[side ? 1 : 0];
      const bool settles = result == choice->condition
                               ? side == wanted
                               : result && known_bits(module_, result) == (wanted ? 1U : 0U);
      if (!settles) continue;
      const std::optional<uint32_t> passes = by_part(choice->condition, side);
      return passes ? passes : by_part(choice->sides[side ? 0 : 1], wanted);
    }
    return std::nullopt;
  }

  const Module& module_;
  const Inst& loop_;
  uint32_t max_passes_;
};

/// Whether an iteration can continue before it gets to `test`, which stands in the loop's body.
bool can_be_skipped(const Module& module, Value test) {
  const RegionId body = module[test].parent;
  const auto continues = [&](const Inst& inst) {
    return inst.op == Op::Jump && inst.target() == module[body].next;
  };
  for (Value value = module[body].first; value != test; value = module[value].next) {
    if (!module[value].is_construct()) continue;
    for (const RegionId region : module.regions(module[value])) {
      if (any_inst(module, region, continues)) return true;
    }
  }
  return false;
}

}  // namespace

std::optional<TripCount> count_trips(const Module& module, const Inst& loop, uint32_t max_passes) {
  constexpr uint32_t kMaxConstructs = 4;
  const TripCounter counter(module, loop, max_passes);
  uint32_t constructs = 0;
  for (const Value value : module.insts(module.first_region(loop))) {
    if (!module[value].is_construct()) continue;
    const std::optional<TripCount> trips = counter.count_by(value);
    if (trips && !can_be_skipped(module, value)) return trips;
    if (++constructs == kMaxConstructs) break;
  }
  return counter.count_by(loop_test_of(module, module.second_region(loop)));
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
