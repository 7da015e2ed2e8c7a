// Removes what the consumer does not read, and moves its first steps to the producer, which runs
// less often:
//
//     out a, b  |  in a, b;  a / 2 + b / 4      =>      out a / 2 + b / 4  |  in c
//
// Any arithmetic commutes with passing a flat or per-patch value along. Only what affine.hpp allows
// commutes with interpolation, and then all the inputs must be interpolated alike: by the
// rasteriser, or by a weighted sum in an evaluation stage. Code moves only if it frees as many
// scalars of the result's class as it takes, so no Location is ever added.

#include <algorithm>
#include <bit>
#include <map>
#include <vector>

#include "analysis/last_bits.hpp"
#include "ir/constants.hpp"
#include "ir/walk.hpp"
#include "link/affine.hpp"
#include "link/lanes.hpp"
#include "link/mover.hpp"
#include "link/steps.hpp"
#include "link/weighted_sums.hpp"

namespace sinter::linker {
namespace {

using namespace ir;
using grammar::StorageClass;

/// The size of an expression, and of one that may have weighted sums among its parts.
constexpr size_t kMaxInstructions = 32;
constexpr size_t kMaxInstructionsWithSums = 128;

/// How a value of the consumer varies over a primitive, if the producer could compute it.
struct Mode {
  /// Each may be mixed with those before it, but the last two not with each other.
  enum Kind : uint8_t { Immovable, Uniform, Convergent, Flat, Interpolated };
  Kind kind = Immovable;
  Qualifiers interpolation;
  /// If an evaluation stage does the interpolating: one more than the index of its Weights.
  uint8_t weights = 0;

  bool operator==(const Mode&) const = default;
  bool reads_inputs() const { return kind > Uniform; }
};

class Backward {
 public:
  Backward(Survey& survey, const Demand& demand, const PipelineLayout& layout)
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
    walk(consumer_, [&](Value value, const Inst& inst) {
      if (!demand_.is_needed(value)) return;
      for (const Value operand : inst.operands()) ++nodes_[operand].uses;
      if (nodes_[value].scalar != 0 || (matcher_ && mark_sum(value))) return;
      const Mode mode = classify(value, inst);
      nodes_[value].mode = mode;
      if (mode.reads_inputs() && facts(consumer_, inst.type).width == 32 &&
          !analysis::moves_vector_lanes(consumer_, inst.spec())) {
        candidates.push_back(value);
      }
    });
    // The latest first, so that as much moves as can.
    for (auto at = candidates.rbegin(); at != candidates.rend(); ++at) {
      if (nodes_[*at].uses != 0) try_to_move(*at);
    }
  }

 private:
  struct Node {
    Mode mode;
    /// If it is interpolated, as in AffineOperand.
    double bound = kLargestFloat;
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
    if (is_patch_link) matcher_.emplace(boundary_);
    bool has_any = false;
    for (uint32_t i = 0; i < boundary_.scalars.size(); ++i) {
      const Scalar& scalar = boundary_.scalars[i];
      if (!scalar.input.variable || scalar.number.width != 32 || scalar.is_anchor ||
          scalar.qualifiers.has(Qualifier::Invariant) || survey_.outputs.stores(i).size() != 1 ||
          !survey_.outputs.loads(i).empty() || survey_.inputs.is_interpolated_at(i)) {
        continue;
      }
      Mode mode = {scalar.is_convergent ? Mode::Convergent : Mode::Flat};
      if (boundary_.is_interpolated(scalar) && !scalar.is_convergent) {
        mode = {Mode::Interpolated, scalar.qualifiers.without(Qualifier::Relaxed)};
      }
      // One vertex's value moves only as part of a sum.
      if (scalar.input.vertices != 0) mode = {};
      for (const Use& load : survey_.inputs.loads(i)) {
        nodes_[load.inst] = {.mode = mode, .scalar = i + 1};
      }
      has_any = true;
    }
    return has_any;
  }

  /// Says whether the lanes that matter are sums with the same weights, of inputs that may move.
  bool mark_sum(Value value) {
    std::array<uint32_t, kMaxLanes> scalars{};
    std::optional<Weights> weights;
    for (uint32_t lane = 0; lane < facts_of(consumer_, value).lanes; ++lane) {
      if ((demand_.lanes(value) >> lane & 1) == 0) continue;
      const std::optional<WeightedSum> sum = matcher_->match({value, lane});
      if (!sum || sum->weights != weights.value_or(sum->weights)) return false;
      weights = sum->weights;
      scalars[lane] = nodes_.get(sum->load).scalar;
      if (scalars[lane] == 0) return false;
    }
    if (!weights || weights_.size() == UINT8_MAX) return false;
    const auto index =
        static_cast<size_t>(std::ranges::find(weights_, *weights) - weights_.begin());
    if (index == weights_.size()) weights_.push_back(*weights);
    nodes_[value].mode = {Mode::Interpolated, {}, static_cast<uint8_t>(index + 1)};
    sums_[value] = scalars;
    return true;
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
      const bool clashes = std::min(mode.kind, result.kind) >= Mode::Flat && mode != result;
      if (mode.kind == Mode::Immovable || clashes) return {};
      if (mode.kind > result.kind) result = mode;
    }
    if (!mover_.can_copy_operation(inst)) return {};
    if (result.kind != Mode::Interpolated) return result;
    std::vector<AffineOperand> operands;
    for (const Value stale : inst.operands()) {
      const Value operand = consumer_.resolve(stale);
      operands.push_back(
          {operand, mode_of(operand).kind == Mode::Interpolated, nodes_.get(operand).bound});
    }
    nodes_[value].bound = affine_bound(consumer_, inst, operands);
    return nodes_[value].bound <= kLargestFloat ? result : Mode();
  }

  /// Across interpolation the arithmetic is regrouped, and what was exact may no longer be.
  bool keeps_last_bits(Value root) {
    if (!last_bits_) last_bits_.emplace(consumer_);
    return (nodes_[root].mode.kind != Mode::Interpolated ||
            last_bits_->of(root) == analysis::Magnified::No) &&
           std::ranges::all_of(expression_, [&](Value part) { return last_bits_->may_move(part); });
  }

  /// Adds the instructions of an expression to `expression_`, each after its operands.
  bool collect(Value value, size_t depth = 0) {
    const Inst& inst = consumer_[value];
    if (consumer_.is_global(value) || std::ranges::count(expression_, value) != 0) return true;
    // Lanes of a sum that do not matter may come from anything.
    if (!demand_.is_needed(value)) return true;
    if (inst.op != Op::Load && !inst.has(Trait::Pure)) return false;
    if (depth + expression_.size() >= (matcher_ ? kMaxInstructionsWithSums : kMaxInstructions)) {
      return false;
    }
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
      if (const uint32_t number = nodes_[*at].scalar; number != 0) freed.push_back(number - 1);
    }
    const auto stays = [&](const Use& load) {
      return nodes_[load.inst].uses != 0 &&
             (std::ranges::count(expression_, load.inst) == 0 || !would_die(load.inst));
    };
    std::ranges::sort(freed);
    freed.erase(std::unique(freed.begin(), freed.end()), freed.end());
    std::erase_if(freed, [&](uint32_t scalar) {
      return std::ranges::any_of(survey_.inputs.loads(scalar), stays);
    });
    return freed;
  }

  /// The last of the stores that feed `expression_`, if they are all in one run and vertex.
  const Use* find_last_store() const {
    const Use* last = nullptr;
    for (const Value value : expression_) {
      const uint32_t number = nodes_.get(value).scalar;
      if (number == 0) continue;
      const Use& store = survey_.outputs.stores(number - 1).front();
      if (!producer_[store.inst].parent ||
          (last != nullptr && (last->run != store.run || last->vertex != store.vertex))) {
        return nullptr;
      }
      if (last == nullptr || store.position > last->position) last = &store;
    }
    return last;
  }

  void try_to_move(Value root) {
    expression_.clear();
    if (!collect(root)) return;
    const std::vector<uint32_t> freed = find_freed_scalars();
    // The result takes over their slots and qualifiers.
    std::vector<uint32_t> donors;
    for (const uint32_t index : freed) {
      const Scalar& scalar = boundary_.scalars[index];
      const bool varies = boundary_.is_interpolated(scalar) || scalar.input.vertices != 0;
      if (!scalar.is_flexible() && varies == (nodes_[root].mode.kind == Mode::Interpolated)) {
        donors.push_back(index);
      }
    }
    const LaneMask lanes = demand_.lanes(root) & ((1U << facts_of(consumer_, root).lanes) - 1);
    if (std::cmp_greater(std::popcount(lanes), donors.size())) return;
    const Use* last_store = find_last_store();
    if (last_store == nullptr || !keeps_last_bits(root)) return;

    pass_result(root, lanes, donors, *last_store);
    for (const Value value : expression_) nodes_[value].uses -= nodes_[value].lost_uses;
    for (const uint32_t index : freed) survey_.retire(index, Fate::MovedToProducer);
  }

  /// The producer's values for the inputs of `expression_`. At one vertex, a sum is that vertex's
  /// value.
  Mover::Copies gather_inputs(Builder& sender) const {
    const auto stored = [&](uint32_t number) {
      if (number == 0) return make_undef(producer_, type_of(producer_, kFloat));
      return producer_[survey_.outputs.stores(number - 1).front().inst].stored_value();
    };
    Mover::Copies copies;
    for (const Value value : expression_) {
      if (const uint32_t number = nodes_.get(value).scalar; number != 0) {
        copies.emplace_back(value, stored(number));
      } else if (const auto sum = sums_.find(value); sum != sums_.end()) {
        const TypeFacts type = facts_of(consumer_, value);
        InlineVector<Value, kMaxLanes> lanes;
        for (uint32_t i = 0; i < type.lanes; ++i) lanes.push_back(stored(sum->second[i]));
        copies.emplace_back(value, join(sender, lanes).value());
      }
    }
    return copies;
  }

  /// Computes `root` in the producer, after `last_store`, and makes the consumer read it.
  void pass_result(Value root, LaneMask lanes, std::span<const uint32_t> donors,
                   const Use& last_store) {
    Builder sender(producer_);
    sender.move_before(producer_[last_store.inst].next);
    Mover::Copies copies = gather_inputs(sender);
    const Value result = mover_.copy(sender, root, copies);

    const TypeFacts type = facts_of(consumer_, root);
    const auto vector = static_cast<uint32_t>(boundary_.scalars.size());
    InlineVector<Value, kMaxLanes> inputs;
    for (uint32_t lane = 0; lane < type.lanes; ++lane) {
      if ((lanes >> lane & 1) == 0) {
        inputs.push_back({});
        continue;
      }
      const Scalar& donor = boundary_.scalars[donors[boundary_.scalars.size() - vector]];
      Scalar scalar{.slot = donor.slot,
                    .number = Number::of(type),
                    .qualifiers = donor.qualifiers.without(Qualifier::Relaxed),
                    .output = {.vertices = donor.output.vertices},
                    .input = {.vertices = donor.input.vertices},
                    .vector = vector};
      declare_end(boundary_.producer, StorageClass::Output, scalar.output, scalar.number);
      declare_end(boundary_.consumer, StorageClass::Input, scalar.input, scalar.number);
      const Value part = Term(sender, result)[lane].value();
      sender.store(address(sender, scalar.output.variable, {last_store.vertex}), part);
      inputs.push_back(scalar.input.variable);
      boundary_.scalars.push_back(scalar);
    }
    consumer_.replace(root, receive(root, inputs));
  }

  /// Reads the value of `root` from a variable for each lane that matters.
  Value receive(Value root, InlineVector<Value, kMaxLanes> parts) const {
    Builder receiver(consumer_);
    receiver.move_before(root);
    if (const uint32_t number = nodes_.get(root).mode.weights; matcher_ && number != 0) {
      return matcher_->build(receiver, weights_[number - 1], consumer_[root].type, parts);
    }
    const Number number = Number::of(facts_of(consumer_, root));
    for (Value& part : parts) {
      part = part ? receiver.load(part) : make_undef(consumer_, type_of(consumer_, number));
    }
    return join(receiver, parts).value();
  }

  Survey& survey_;
  const Demand& demand_;
  Boundary& boundary_;
  ir::Module& producer_;
  ir::Module& consumer_;
  Mover mover_;
  IdMap<Value, Node> nodes_;
  std::vector<Value> expression_;
  std::optional<analysis::LastBits> last_bits_;
  // For an evaluation stage.
  std::optional<WeightedSums> matcher_;
  std::vector<Weights> weights_;
  /// For each lane of a sum, one more than the index of its scalar, or 0 if it does not matter.
  std::map<Value, std::array<uint32_t, kMaxLanes>> sums_;
};

}  // namespace

void sweep_backward(Boundary& boundary, const PipelineLayout& layout) {
  Survey survey(boundary);
  const Demand demand(boundary.consumer.module());
  remove_unread(survey, demand);
  remove_unread_levels(boundary, demand);
  remove_unread_built_ins(boundary);
  Backward(survey, demand, layout).run();
  boundary.producer.commit();
  boundary.consumer.commit();
}

}  // namespace sinter::linker
