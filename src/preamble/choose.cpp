// A candidate is a scalar that the stage demands. Its worth is its own cost, and a share of the
// worth of each operand that is no candidate, split among that operand's users. Its benefit is that
// less the cost of loading it. If space is short, the greatest benefits win: all are one word long.
//
// A candidate stays in the stage if it is cheaper to compute there from operands that are loaded,
// as each of many multiples of one quotient is. Its operands are then candidates in turn.
//
// Costs are in instructions of a GPU that has scalar loads and scalar integers, but does float
// arithmetic for every invocation, uniform or not.

#include "preamble/choose.hpp"

#include <algorithm>
#include <bit>

#include "analysis/cost.hpp"
#include "ir/walk.hpp"

namespace sinter::preamble {
namespace {

using namespace ir;

/// In 256ths of an addition, as shares must be the same on every machine.
using Cost = int64_t;
constexpr Cost kAdd = 256;
constexpr Cost kSlow = analysis::kSlowCost * kAdd;
/// Of a multiplication that is only added to something, and so fuses with that.
constexpr Cost kFused = kAdd / 2;
/// Writing, exporting and interpolating.
constexpr Cost kVarying = 3 * kAdd;
/// Neighbouring words are loaded together.
constexpr Cost kLoad = kAdd / 4;
/// A word of the block also takes a register, from well before its use.
constexpr Cost kReload = 3 * kAdd / 4;
/// Fetching one more descriptor, and waiting for it.
constexpr Cost kBinding = 5 * kAdd;

class Chooser {
 public:
  Chooser(const Draft& draft, const Offer& offer) : module_(draft.module()), offer_(offer) {
    walk(module_, draft.body(), [&](Value value, const Inst& inst) {
      if (inst.op != Op::Jump) return order_.push_back(value);
      // The result of a guard stands for what it guards.
      const Value result = module_[inst.target()].params[0];
      if (module_[inst.parent].next) {
        guarded_[result] = inst.operand(0);
        order_.push_back(result);
      }
    });
  }

  std::vector<Value> run() {
    for (const Demand& demand : offer_.demands) {
      Node& node = nodes_[demand.twin];
      node.is_candidate = true;
      node.has_unfused_use |= !demand.is_added;
    }
    count_users();
    appraise();
    std::vector<Value> chosen = choose();
    std::ranges::stable_sort(chosen, std::greater(), [&](Value value) { return benefit(value); });
    uint32_t free_words = offer_.free_words;
    Cost total = 0;
    std::erase_if(chosen, [&](Value value) {
      const uint32_t size = offer_.stored.contains(value) ? 0 : 1;
      if (size > free_words) return true;
      free_words -= size;
      total += benefit(value);
      return false;
    });
    std::ranges::sort(chosen);
    return total > kBinding ? chosen : std::vector<Value>();
  }

 private:
  struct Node {
    bool is_candidate = false;
    bool has_unfused_use = false;
    uint32_t users = 0;
    /// How many of those divide by it.
    uint32_t quotients = 0;
    Cost worth = 0;
    /// What it costs to compute in the stage, if its operands may be loaded.
    Cost upkeep = 0;
  };

  template <class Visit>
  void for_each_operand(Value value, Visit visit) {
    if (guarded_.get(value)) return visit(guarded_.get(value));
    for (const Value operand : module_[value].operands()) {
      if (!module_.is_global(operand)) visit(operand);
    }
  }

  bool is_live(Value value) const {
    return nodes_.get(value).is_candidate || nodes_.get(value).users != 0;
  }

  void count_users() {
    for (auto at = order_.rbegin(); at != order_.rend(); ++at) {
      if (!is_live(*at)) continue;
      const Op op = module_[*at].op;
      if (op == Op::FDiv) ++nodes_[module_[*at].operand(1)].quotients;
      for_each_operand(*at, [&](Value operand) {
        ++nodes_[operand].users;
        nodes_[operand].has_unfused_use |= op != Op::FAdd && op != Op::FSub;
      });
    }
  }

  /// A GPU divides by multiplying, and takes the reciprocal of each divisor once.
  Cost own_cost(Value value, const Inst& inst) const {
    // In a draft, a copy stands for a value that one stage passes to the next.
    if (inst.op == Op::CopyObject) return kVarying;
    if (inst.op == Op::Load) return kLoad;
    if (inst.op != Op::FMul && inst.op != Op::FDiv) return kAdd * analysis::cost_of(module_, inst);
    const Cost product = nodes_.get(value).has_unfused_use ? kAdd : kFused;
    if (inst.op == Op::FMul || module_.is_global(inst.operand(1))) return product;
    const bool is_reciprocal =
        known_bits(module_, inst.operand(0)) == std::bit_cast<uint32_t>(1.0F);
    return kSlow / nodes_.get(inst.operand(1)).quotients + (is_reciprocal ? 0 : product);
  }

  void appraise() {
    for (const Value value : order_) {
      if (!is_live(value)) continue;
      const Inst& inst = module_[value];
      Cost worth = own_cost(value, inst);
      Cost upkeep = worth;
      for_each_operand(value, [&](Value operand) {
        const Node node = nodes_.get(operand);
        if (node.is_candidate) return;
        worth += node.worth / node.users;
        upkeep += (is_cheaper_to_load(operand) ? reload_cost(operand) : node.upkeep) / node.users;
      });
      nodes_[value].upkeep = upkeep;
      nodes_[value].worth = worth;
    }
  }

  /// A boolean must be compared with zero once it is loaded.
  Cost reload_cost(Value value) const {
    return kReload + (facts_of(module_, value).kind == ScalarKind::Bool ? kAdd : 0);
  }
  Cost benefit(Value value) const { return nodes_.get(value).worth - reload_cost(value); }
  bool is_cheaper_to_load(Value value) const {
    return offer_.replaceable.contains(value) && nodes_.get(value).upkeep > reload_cost(value);
  }

  std::vector<Value> choose() {
    std::vector<Value> chosen;
    for (auto at = order_.rbegin(); at != order_.rend(); ++at) {
      if (!nodes_.get(*at).is_candidate) continue;
      if (is_cheaper_to_load(*at)) {
        chosen.push_back(*at);
      } else if (module_[*at].op != Op::CopyObject) {
        for_each_operand(*at, [&](Value operand) { nodes_[operand].is_candidate = true; });
      }
    }
    return chosen;
  }

  const ir::Module& module_;
  const Offer& offer_;
  /// Each after its operands.
  std::vector<Value> order_;
  IdMap<Value, Value> guarded_;
  IdMap<Value, Node> nodes_;
};

}  // namespace

std::vector<Value> choose_words(const Draft& draft, const Offer& offer) {
  return Chooser(draft, offer).run();
}

}  // namespace sinter::preamble
