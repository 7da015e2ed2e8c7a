// Both directions pick lanes out of a tree of lanewise arithmetic that nothing else uses, and
// compute just those, as one vector or scalar:
//
//     construct (a.x * 2), (a.y * 3)          =>   a * (2, 3)
//     ((construct v, 1) * (2, 2, 2, 1)).xyz   =>   v * (2, 2, 2)
//
// Each lane gets the same operation on the same operands as before. The rewrite is made only where
// it leaves fewer instructions.

#include "opt/join_scalars.hpp"

#include <algorithm>

#include "analysis/lanes.hpp"
#include "analysis/uses.hpp"
#include "ir/constants.hpp"
#include "ir/decorations.hpp"
#include "rewrite/folding_builder.hpp"

namespace sinter::opt {
namespace {

using namespace ir;
using analysis::Lane;
using analysis::lane_op;

constexpr int kMaxJoinDepth = 6;

using Picks = InlineVector<Lane, kMaxLanes>;

/// A Bitcast does only if it keeps the width.
bool works_by_lane(Op op) {
  return grammar::has(lane_op(op), Trait::Lanewise) || op == Op::Bitcast;
}

class Joiner {
 public:
  explicit Joiner(Module& module) : module_(module), uses_(module) {}

  void visit(Value value, const Inst& inst) {
    if (!is_transparent(inst) || !facts(module_, inst.type).is_data) return;
    Picks picks;
    if (inst.op == Op::CompositeConstruct && inst.operand_count > 1 &&
        analysis::moves_vector_lanes(module_, inst.spec())) {
      for (uint32_t lane = 0; lane < lanes_of(value); ++lane)
        picks.push_back(analysis::source_of(module_, inst.spec(), lane));
    } else if (inst.op == Op::CompositeExtract && lanes_of(inst.operand(0)) > 1) {
      picks.push_back({inst.operand(0), inst.literal(0)});
    } else if (inst.op == Op::VectorShuffle && inst.operand(0) == inst.operand(1) &&
               lanes_of(value) > 1 && lanes_of(inst.operand(0)) >= lanes_of(value)) {
      for (const uint32_t lane : inst.literals())
        picks.push_back({inst.operand(0), lane % lanes_of(inst.operand(0))});
    } else {
      return;
    }
    region_ = inst.parent;
    if (!is_joinable(picks, &inst) || cost_of_joining(picks, 0) >= 1) return;
    builder_.move_before(value);
    const size_t scope = builder_.open_scope();
    const Value joined = join(picks, 0);
    builder_.close_scope(scope);
    const uint32_t inherited = uses_[value];
    uses_[joined] += inherited;
    module_.replace(value, joined);
  }

 private:
  uint32_t lanes_of(Value value) const { return facts_of(module_, value).lanes; }

  static uint32_t distinct_values(const Picks& picks) {
    uint32_t count = 0;
    for (const Lane& pick : picks)
      count += std::ranges::find(picks, pick.value, &Lane::value) == &pick ? 1 : 0;
    return count;
  }

  /// Whether the picks are all one operation, which would die with their user, or users.
  bool is_joinable(const Picks& picks, const Inst* root = nullptr) const {
    const Inst& first = module_[picks[0].value];
    if (first.op == Op::Bitcast && !analysis::is_lanewise(module_, first)) return false;
    const bool is_division = first.has(Trait::Guarded) && first.operand_count == 2;
    if (!works_by_lane(first.op) || is_division) return false;
    const auto is_alike = [&](const Lane& pick) {
      const Inst& inst = module_[pick.value];
      if (lane_op(inst.op) != lane_op(first.op) || inst.flags != first.flags ||
          !is_transparent(inst) || inst.parent != region_) {
        return false;
      }
      for (uint32_t i = 0; i < inst.operand_count; ++i) {
        const Value type = module_[inst.operand(i)].type;
        if (facts(module_, type).kind == ScalarKind::None || !facts(module_, type).is_data ||
            scalar_type(module_, type) != scalar_type(module_, module_[first.operand(i)].type)) {
          return false;
        }
      }
      return true;
    };
    const auto would_die = [&](const Lane& pick) {
      const auto own_uses = root != nullptr ? std::ranges::count(root->operands(), pick.value) : 1;
      return uses_[pick.value] == own_uses;
    };
    return std::ranges::all_of(picks, is_alike) && std::ranges::all_of(picks, would_die);
  }

  Picks operands_of(const Picks& picks, uint32_t index) const {
    Picks operands;
    for (const Lane& pick : picks) {
      operands.push_back(
          analysis::lane_of(module_, module_[pick.value].operand(index), pick.index));
    }
    return operands;
  }

  // Costs are the change in the number of instructions.

  int cost_of_joining(const Picks& picks, int depth) const {
    int cost = 1 - static_cast<int>(distinct_values(picks));
    for (uint32_t i = 0; i < module_[picks[0].value].operand_count; ++i) {
      const Picks operands = operands_of(picks, i);
      if (scales_by(picks, i, operands)) continue;
      cost += std::min(cost_of_gathering(operands), cost_if_joinable(operands, depth + 1));
    }
    return cost;
  }

  int cost_if_joinable(const Picks& picks, int depth) const {
    constexpr int kNever = 1000;
    return depth < kMaxJoinDepth && is_joinable(picks) ? cost_of_joining(picks, depth) : kNever;
  }

  /// Whether the second operand of a multiplication is one scalar for all lanes.
  bool scales_by(const Picks& picks, uint32_t index, const Picks& operands) const {
    return index == 1 && picks.size() > 1 && lane_op(module_[picks[0].value].op) == Op::FMul &&
           lanes_of(operands[0].value) == 1 && distinct_values(operands) == 1;
  }

  int cost_of_gathering(const Picks& picks) const {
    Picks origins;
    int dying = 0;
    bool all_constant = true;
    for (const Lane& pick : picks) {
      const Lane origin = analysis::origin_of(module_, pick);
      origins.push_back(origin);
      all_constant = all_constant && is_constant(module_[origin.value]);
      const bool is_move =
          analysis::only_copies(module_[pick.value].op) && origin.value != pick.value;
      const bool is_first = std::ranges::find(picks, pick.value, &Lane::value) == &pick;
      dying += is_move && is_first && uses_[pick.value] == 1 ? 1 : 0;
    }
    const Value source = origins[0].value;
    bool is_whole = lanes_of(source) == picks.size();
    for (uint32_t i = 0; i < origins.size(); ++i)
      is_whole = is_whole && origins[i] == Lane{source, i};
    if (all_constant || is_whole) return -dying;
    const bool all_vectors = std::ranges::all_of(
        origins, [&](const Lane& origin) { return lanes_of(origin.value) > 1; });
    if (all_vectors && distinct_values(origins) <= 2) return 1 - dying;
    const auto extracts =
        std::ranges::count_if(picks, [&](const Lane& pick) { return lanes_of(pick.value) > 1; });
    return 1 + static_cast<int>(extracts);
  }

  Value type_for(const Picks& picks) {
    return vector_type(module_, scalar_type(module_, module_[picks[0].value].type), picks.size());
  }

  Value join(const Picks& picks, int depth) {
    const Inst& first = module_[picks[0].value];
    Op op = lane_op(first.op);
    InlineVector<Value, kMaxLanes> operands;
    for (uint32_t i = 0; i < first.operand_count; ++i) {
      const Picks parts = operands_of(picks, i);
      if (scales_by(picks, i, parts)) {
        op = Op::VectorTimesScalar;
        operands.push_back(parts[0].value);
      } else if (cost_if_joinable(parts, depth + 1) < cost_of_gathering(parts)) {
        operands.push_back(join(parts, depth + 1));
      } else {
        operands.push_back(gather(parts));
      }
    }
    for (const Value operand : operands) ++uses_[operand];
    return builder_.build({op, type_for(picks), operands, {}, first.flags});
  }

  Value gather(const Picks& picks) {
    InlineVector<Value, kMaxLanes> scalars;
    for (const Lane& pick : picks) {
      scalars.push_back(lanes_of(pick.value) > 1 ? builder_.extract(pick.value, pick.index)
                                                 : pick.value);
    }
    return picks.size() == 1 ? scalars[0]
                             : builder_.build(Op::CompositeConstruct, type_for(picks), scalars);
  }

  Module& module_;
  rewrite::FoldingBuilder builder_{module_};
  /// Only a guide: a wrong count costs instructions, never correctness.
  mutable analysis::UseCounts uses_;
  RegionId region_;
};

}  // namespace

void join_scalars(Module& module) {
  Joiner joiner(module);
  ir::rewrite(module, [&](Value value, const Inst& inst) {
    // Each direction starts from a move whose first operand is arithmetic.
    const bool is_move = inst.op == Op::CompositeConstruct || inst.op == Op::CompositeExtract ||
                         inst.op == Op::VectorShuffle;
    if (is_move && inst.operand_count != 0 && works_by_lane(module[inst.operand(0)].op))
      joiner.visit(value, inst);
  });
}

}  // namespace sinter::opt
