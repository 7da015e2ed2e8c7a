// Removes what the consumer does not read, and moves its first steps to the producer, which runs
// less often:
//
//     out a, b  |  in a, b;  a * 2 + b      =>      out a * 2 + b  |  in c
//
// Any arithmetic commutes with passing a flat or per-patch value along. Only affine arithmetic
// commutes with interpolation, and then all the inputs must be interpolated alike. Code moves only
// if it frees as many scalars of the result's class as it takes, so no Location is ever added.

#include <algorithm>
#include <bit>
#include <vector>

#include "ir/constants.hpp"
#include "link/lanes.hpp"
#include "link/mover.hpp"
#include "link/steps.hpp"

namespace sinter::linker {
namespace {

using namespace ir;
using grammar::StorageClass;

constexpr size_t kMaxMovedInstructions = 32;

/// How a value of the consumer varies over a primitive, if the producer could compute it.
struct Mode {
  /// Each may be mixed with those before it, but the last two not with each other.
  enum Kind : uint8_t { Immovable, Uniform, Convergent, Flat, Interpolated };
  Kind kind = Immovable;
  Qualifiers interpolation;

  bool reads_inputs() const { return kind > Uniform; }
};

bool is_never_zero(const ir::Module& module, Value divisor) {
  const std::optional<LaneBits> lanes = known_lanes(module, divisor);
  const TypeFacts type = facts_of(module, divisor);
  return lanes && std::all_of(lanes->begin(), lanes->begin() + type.lanes, [&](uint64_t bits) {
           return (bits & width_mask(type.width - 1)) != 0;
         });
}

/// `varies(i)` says whether operand i is interpolated; the others are the same at every vertex.
template <class Varies>
bool is_affine(const ir::Module& module, const Inst& inst, Varies varies) {
  // A constant lane would come out of interpolation only nearly the same.
  const auto all_vary = [&](uint32_t first) {
    for (uint32_t i = first; i < inst.operand_count; ++i) {
      if (!varies(i) && module[module.resolve(inst.operand(i))].op != Op::Undef) return false;
    }
    return true;
  };
  switch (inst.op) {
    case Op::FAdd:
    case Op::FSub:
    case Op::FNegate: return true;
    case Op::FMul:
    case Op::GlslFma:
    case Op::Dot:
    case Op::VectorTimesScalar:
    case Op::VectorTimesMatrix:
    case Op::MatrixTimesVector: return !varies(0) || !varies(1);
    // Interpolation would turn the infinity from a zero divisor into a NaN.
    case Op::FDiv: return is_never_zero(module, module.resolve(inst.operand(1)));
    case Op::GlslFMix: return !varies(2) || (!varies(0) && !varies(1));
    case Op::Select: return !varies(0) && all_vary(1);
    default: return only_moves_lanes(module, inst) && all_vary(0);
  }
}

class Hoister {
 public:
  Hoister(Survey& survey, const Demand& demand, const PipelineLayout& layout)
      : survey_(survey),
        demand_(demand),
        boundary_(survey.boundary),
        producer_(boundary_.producer.module()),
        consumer_(boundary_.consumer.module()),
        mover_(boundary_.consumer, boundary_.producer, layout),
        nodes_(consumer_.value_count()) {}

  void run() {
    if (!mark_inputs()) return;
    std::vector<Value> candidates;
    for (const Value value : demand_.code()) {
      const Inst& inst = consumer_[value];
      if (!inst.parent || !demand_.is_needed(value)) continue;
      for (const Value operand : inst.operands()) ++nodes_[operand].uses;
      if (nodes_[value].scalar != 0) continue;
      const Mode mode = classify(value, inst);
      nodes_[value].mode = mode;
      if (mode.reads_inputs() && facts(consumer_, inst.type).width == 32 &&
          !only_moves_lanes(consumer_, inst)) {
        candidates.push_back(value);
      }
    }
    // The latest first, so that as much moves as can.
    for (auto at = candidates.rbegin(); at != candidates.rend(); ++at) {
      if (nodes_[*at].uses != 0) try_to_hoist(*at);
    }
  }

 private:
  struct Node {
    Mode mode;
    uint32_t uses = 0;
    /// Of a load: one more than the index of its scalar.
    uint32_t scalar = 0;
    /// While an expression is weighed: the uses that would go with it.
    uint32_t lost_uses = 0;
  };

  bool mark_inputs() {
    const bool is_patch_link = boundary_.producer.kind() == ShaderStage::TessellationControl;
    if (!boundary_.may_change_rounding() || !(boundary_.is_vertex_to_fragment() || is_patch_link)) {
      return false;
    }
    bool has_any = false;
    for (uint32_t i = 0; i < boundary_.scalars.size(); ++i) {
      const Scalar& scalar = boundary_.scalars[i];
      if (!scalar.input.variable || scalar.input.vertices != 0 || scalar.number.width != 32 ||
          scalar.is_anchor || scalar.qualifiers.has(Qualifier::Invariant) ||
          survey_.outputs.stores(i).size() != 1 || !survey_.outputs.loads(i).empty() ||
          survey_.inputs.is_interpolated_at(i)) {
        continue;
      }
      Mode mode = {scalar.is_convergent ? Mode::Convergent : Mode::Flat};
      if (boundary_.is_interpolated(scalar) && !scalar.is_convergent) {
        mode = {Mode::Interpolated, scalar.qualifiers.without(Qualifier::Relaxed)};
      }
      for (const Use& load : survey_.inputs.loads(i)) {
        nodes_[load.inst] = {.mode = mode, .scalar = i + 1};
      }
      has_any = true;
    }
    return has_any;
  }

  Mode mode_of(Value operand) {
    operand = consumer_.resolve(operand);
    if (!consumer_.is_global(operand)) return nodes_.get(operand).mode;
    return {mover_.can_copy_leaf(operand) ? Mode::Uniform : Mode::Immovable};
  }

  Mode classify(Value value, const Inst& inst) {
    if (inst.op == Op::Load) return {mover_.can_copy_leaf(value) ? Mode::Uniform : Mode::Immovable};
    if (!inst.has(Trait::Pure)) return {};
    Mode result = {Mode::Uniform};
    for (const Value operand : inst.operands()) {
      const Mode mode = mode_of(operand);
      const bool clashes = std::min(mode.kind, result.kind) >= Mode::Flat &&
                           (mode.kind != result.kind || mode.interpolation != result.interpolation);
      if (mode.kind == Mode::Immovable || clashes) return {};
      if (mode.kind > result.kind) result = mode;
    }
    const auto varies = [&](uint32_t i) {
      return mode_of(inst.operand(i)).kind == Mode::Interpolated;
    };
    const bool can_move = mover_.can_copy_operation(inst) &&
                          (result.kind != Mode::Interpolated || is_affine(consumer_, inst, varies));
    return can_move ? result : Mode();
  }

  /// Adds the instructions of an expression to `expression_`, each after its operands.
  bool collect(Value value, size_t depth = 0) {
    const Inst& inst = consumer_[value];
    if (consumer_.is_global(value) || std::ranges::count(expression_, value) != 0) return true;
    if (depth + expression_.size() >= kMaxMovedInstructions) return false;
    for (const Value operand : inst.op == Op::Load ? Values() : Values(inst.operands())) {
      if (!collect(consumer_.resolve(operand), depth + 1)) return false;
    }
    nodes_[value].lost_uses = 0;
    expression_.push_back(value);
    return true;
  }

  bool would_die(Value value) const {
    return nodes_.get(value).lost_uses == nodes_.get(value).uses;
  }

  /// The scalars that nothing but `expression_` reads.
  std::vector<uint32_t> find_freed_scalars() {
    nodes_[expression_.back()].lost_uses = nodes_[expression_.back()].uses;
    std::vector<uint32_t> freed;
    for (auto at = expression_.rbegin(); at != expression_.rend(); ++at) {
      if (!would_die(*at)) continue;
      for (const Value operand : consumer_[*at].operands()) ++nodes_[operand].lost_uses;
      const uint32_t number = nodes_[*at].scalar;
      if (number == 0) continue;
      const auto is_other_read = [&](const Use& load) {
        return load.inst != *at && nodes_[load.inst].uses != 0;
      };
      if (std::ranges::none_of(survey_.inputs.loads(number - 1), is_other_read)) {
        freed.push_back(number - 1);
      }
    }
    std::ranges::sort(freed);
    return freed;
  }

  /// The last of the stores that feed `expression_`, if they are all in one run.
  const Use* find_last_store() const {
    const Use* last = nullptr;
    for (const Value value : expression_) {
      const uint32_t number = nodes_.get(value).scalar;
      if (number == 0) continue;
      const Use& store = survey_.outputs.stores(number - 1).front();
      if (!producer_[store.inst].parent || (last != nullptr && last->run != store.run)) {
        return nullptr;
      }
      if (last == nullptr || store.position > last->position) last = &store;
    }
    return last;
  }

  void try_to_hoist(Value root) {
    expression_.clear();
    if (!collect(root)) return;
    const std::vector<uint32_t> freed = find_freed_scalars();
    // The result takes over their slots and qualifiers.
    std::vector<uint32_t> donors;
    for (const uint32_t index : freed) {
      const Scalar& scalar = boundary_.scalars[index];
      if (!scalar.is_flexible() &&
          boundary_.is_interpolated(scalar) == (nodes_[root].mode.kind == Mode::Interpolated)) {
        donors.push_back(index);
      }
    }
    const LaneMask lanes = demand_.lanes(root) & ((1U << facts_of(consumer_, root).lanes) - 1);
    if (std::cmp_greater(std::popcount(lanes), donors.size())) return;
    const Use* last_store = find_last_store();
    if (last_store == nullptr) return;

    pass_result(root, lanes, donors, producer_[last_store->inst].next);
    for (const Value value : expression_) nodes_[value].uses -= nodes_[value].lost_uses;
    for (const uint32_t index : freed) survey_.retire(index, Fate::MovedToProducer);
  }

  /// Computes `root` in the producer, in front of `place`, and makes the consumer read it.
  void pass_result(Value root, LaneMask lanes, std::span<const uint32_t> donors, Value place) {
    Mover::Copies copies;
    for (const Value value : expression_) {
      if (const uint32_t number = nodes_[value].scalar; number != 0) {
        const Value store = survey_.outputs.stores(number - 1).front().inst;
        copies.emplace_back(value, producer_[store].stored_value());
      }
    }
    Builder sender(producer_);
    sender.move_before(place);
    const Value result = mover_.copy(sender, root, copies);
    Builder receiver(consumer_);
    receiver.move_before(root);

    const TypeFacts type = facts_of(consumer_, root);
    const auto vector = static_cast<uint32_t>(boundary_.scalars.size());
    InlineVector<Value, kMaxLanes> parts;
    for (uint32_t lane = 0; lane < type.lanes; ++lane) {
      if ((lanes >> lane & 1) == 0) {
        parts.push_back(make_undef(consumer_, Number::of(type).type_in(consumer_)));
        continue;
      }
      const Scalar& donor = boundary_.scalars[donors[boundary_.scalars.size() - vector]];
      Scalar scalar{.slot = donor.slot,
                    .number = Number::of(type),
                    .qualifiers = donor.qualifiers.without(Qualifier::Relaxed),
                    .vector = vector};
      declare_end(boundary_.producer, StorageClass::Output, scalar.output, scalar.number);
      declare_end(boundary_.consumer, StorageClass::Input, scalar.input, scalar.number);
      sender.store(scalar.output.variable,
                   type.is_vector() ? sender.extract(result, lane) : result);
      parts.push_back(receiver.load(scalar.input.variable));
      boundary_.scalars.push_back(scalar);
    }
    consumer_.replace(
        root, type.is_vector() ? receiver.build(Op::CompositeConstruct, consumer_[root].type, parts)
                               : parts[0]);
  }

  Survey& survey_;
  const Demand& demand_;
  Boundary& boundary_;
  ir::Module& producer_;
  ir::Module& consumer_;
  Mover mover_;
  IdMap<Value, Node> nodes_;
  std::vector<Value> expression_;
};

/// Marks one scalar with Sample to stay, unless something already keeps sample shading on.
template <class IsRead>
void choose_anchor(Boundary& boundary, IsRead is_read) {
  const auto stays = [&](const Port& port) {
    return boundary.consumer.module()[port.variable].parent && port.has(Qualifier::Sample);
  };
  if (std::ranges::any_of(boundary.inputs, stays) ||
      std::ranges::any_of(boundary.scalars, &Scalar::is_anchor)) {
    return;
  }
  Scalar* anchor = nullptr;
  for (uint32_t i = 0; i < boundary.scalars.size(); ++i) {
    if (!boundary.scalars[i].qualifiers.has(Qualifier::Sample)) continue;
    if (anchor == nullptr || is_read(i)) anchor = &boundary.scalars[i];
    if (is_read(i)) break;
  }
  if (anchor == nullptr) return;
  anchor->is_anchor = true;
  anchor->reason = "it turns on sample shading";
}

}  // namespace

void remove_unread(Survey& survey, const Demand& demand) {
  const auto is_read = [&](uint32_t index) {
    return std::ranges::any_of(survey.inputs.loads(index),
                               [&](const Use& load) { return demand.lanes(load.inst) != 0; });
  };
  choose_anchor(survey.boundary, is_read);
  for (uint32_t i = 0; i < survey.boundary.scalars.size(); ++i) {
    const Scalar& scalar = survey.boundary.scalars[i];
    if (scalar.output.variable && !scalar.is_anchor && !is_read(i)) survey.retire(i, Fate::Removed);
  }
}

void sweep_backward(Boundary& boundary, const PipelineLayout& layout) {
  Survey survey(boundary);
  const Demand demand(boundary.consumer.module());
  remove_unread(survey, demand);
  Hoister(survey, demand, layout).run();
  boundary.producer.commit();
  boundary.consumer.commit();
}

}  // namespace sinter::linker
