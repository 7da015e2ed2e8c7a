// What the producer stores to a scalar decides whether the consumer needs it:
//
//     nothing, or one constant              the consumer uses the constant
//     one cheap function of uniforms        the consumer computes it
//     what it stores to another scalar      the consumer reads that one
//     a value that is equal at each vertex  it need not be interpolated
//
// An output that some path leaves unwritten is undefined there, so it may be taken to hold the same
// as on the others. A scalar that is read with interpolateAt, or that turns on sample shading,
// stays an input as it is; and one that is Invariant keeps its interpolation and its code.

#include <algorithm>
#include <optional>

#include "link/lanes.hpp"
#include "link/propagator.hpp"
#include "link/steps.hpp"

namespace sinter::linker {
namespace {

using namespace ir;

class Forward {
 public:
  Forward(Boundary& boundary, const PipelineLayout& layout)
      : survey_(boundary),
        boundary_(boundary),
        producer_(boundary.producer.module()),
        consumer_(boundary.consumer.module()),
        propagator_(boundary, layout) {}

  bool run() {
    remove_unread(survey_, Demand(consumer_));
    bool has_propagated = false;
    for (uint32_t i = 0; i < boundary_.scalars.size(); ++i) {
      Scalar& scalar = boundary_.scalars[i];
      if (!scalar.input.variable || scalar.qualifiers.has(Qualifier::Invariant)) continue;
      const bool may_change = !scalar.is_anchor && !survey_.inputs.is_interpolated_at(i);
      if (may_change && boundary_.may_change_rounding()) {
        if (propagate(i)) {
          has_propagated = true;
          continue;
        }
        scalar.is_convergent = is_convergent(i);
      }
      if (!may_change || !merge(i)) distinct_.push_back({i, first_origin(i)});
    }
    boundary_.producer.commit();
    boundary_.consumer.commit();
    return propagate_levels(boundary_, propagator_) || has_propagated;
  }

 private:
  Lane origin(const Use& store) const {
    return analysis::origin_of(producer_,
                               {producer_.resolve(producer_[store.inst].stored_value())});
  }
  Lane first_origin(uint32_t index) const {
    const std::span<const Use> stores = survey_.outputs.stores(index);
    return stores.empty() ? Lane() : origin(stores.front());
  }

  template <class Make>
  void replace_loads(uint32_t index, Fate fate, Make make) {
    for (const Use& load : survey_.inputs.loads(index)) {
      builder_.move_before(load.inst);
      consumer_.replace(load.inst, make(load));
    }
    survey_.retire(index, fate);
  }

  bool propagate(uint32_t index) {
    Lane only;
    for (const Use& store : survey_.outputs.stores(index)) {
      if (!propagator_.agree(only, origin(store))) return false;
    }
    Scalar& scalar = boundary_.scalars[index];
    const std::optional<Fate> fate = propagator_.fate_of(only, scalar.input.variable);
    if (!fate) return false;
    if (!only.value) scalar.reason = "it is never written, and now reads as zero";
    replace_loads(index, *fate, [&](const Use& load) {
      return propagator_.compute(builder_, only, consumer_[load.inst].type);
    });
    return true;
  }

  bool is_convergent(uint32_t index) {
    const std::span<const Use> stores = survey_.outputs.stores(index);
    if (!boundary_.is_vertex_to_fragment() || stores.size() != 1) return false;
    if (!convergence_) convergence_.emplace(boundary_.producer);
    const Lane lane = origin(stores.front());
    return convergence_->holds(lane.value, 1U << lane.index);
  }

  bool merge(uint32_t index) {
    Scalar& scalar = boundary_.scalars[index];
    const Lane first = first_origin(index);
    const auto is_twin = [&](const std::pair<uint32_t, Lane>& candidate) {
      const uint32_t other = candidate.first;
      const auto store_the_same = [&](const Use& a, const Use& b) {
        return are_equal(producer_, origin(a), origin(b));
      };
      return are_equal(producer_, first, candidate.second) &&
             can_stand_for(boundary_.scalars[other], scalar) &&
             survey_.outputs.are_stored_together(index, other) &&
             std::ranges::equal(survey_.outputs.stores(index), survey_.outputs.stores(other),
                                store_the_same);
    };
    const auto found = std::ranges::find_if(distinct_, is_twin);
    if (found == distinct_.end()) return false;
    scalar.twin = found->first;
    Scalar& twin = boundary_.scalars[scalar.twin];
    if (!scalar.qualifiers.has(Qualifier::Relaxed)) {
      twin.qualifiers = twin.qualifiers.without(Qualifier::Relaxed);
    }
    replace_loads(index, Fate::Merged, [&](const Use& load) {
      return builder_.load(address(builder_, twin.input.variable, {load.vertex}));
    });
    return true;
  }

  static bool can_stand_for(const Scalar& twin, const Scalar& scalar) {
    return twin.number == scalar.number && twin.input.vertices == scalar.input.vertices &&
           (scalar.is_flexible() || twin.qualifiers.without(Qualifier::Relaxed) ==
                                        scalar.qualifiers.without(Qualifier::Relaxed));
  }

  Survey survey_;
  Boundary& boundary_;
  ir::Module& producer_;
  ir::Module& consumer_;
  Builder builder_{consumer_};
  Propagator propagator_;
  std::optional<Convergence> convergence_;
  /// The scalars so far that stay, each with the origin of its first store.
  std::vector<std::pair<uint32_t, Lane>> distinct_;
};

}  // namespace

bool sweep_forward(Boundary& boundary, const PipelineLayout& layout) {
  return Forward(boundary, layout).run();
}

}  // namespace sinter::linker
