// Demand for lanes flows backwards, through moves, lanewise arithmetic and parameters, until it
// settles; each value can gain a lane only four times. Then whatever supplies only lanes that are
// not demanded is cut off:
//
//     %v = insert %x, %u, 3;  shuffle %v, 0 1 2         =>   shuffle %u, 0 1 2
//     %v = construct %a, %b;  %w = %v + %v;  %w.x       =>   %v = construct %a, undef

#include "opt/trim_lanes.hpp"

#include <vector>

#include "ir/constants.hpp"
#include "ir/edges.hpp"
#include "ir/walk.hpp"

namespace sinter::opt {
namespace {

using namespace ir;

using LaneMask = uint32_t;
constexpr LaneMask kAllLanes = (1U << kMaxLanes) - 1;
constexpr uint32_t kUndefinedLane = UINT32_MAX;

LaneMask lane_bit(uint32_t lane) { return 1U << lane; }
LaneMask first_lanes(uint32_t count) { return (1U << count) - 1; }

class LaneTrimmer {
 public:
  explicit LaneTrimmer(Module& module) : module_(module), demand_(module.value_count()) {
    work_.reserve(64);
    moves_.reserve(64);
  }

  void run(RegionId body) {
    moves_.clear();
    walk(module_, body, [&](Value value, const Inst& inst) { seed(value, inst); });
    if (moves_.empty()) return work_.clear();
    while (!work_.empty()) {
      const Value value = work_.back();
      work_.pop_back();
      propagate(module_[value], demand_[value]);
    }
    bool replaced = false;
    for (const Value move : moves_) {
      if (demand_[move] != 0) replaced |= trim(move, module_[move], demand_[move]);
    }
    if (replaced) resolve_uses(module_, body);
  }

 private:
  uint32_t lanes_of(Value value) const { return facts_of(module_, value).lanes; }

  bool is_move(const Inst& inst) const {
    if (inst.op == Op::VectorShuffle)
      return lanes_of(inst.operand(0)) > 1 && lanes_of(inst.operand(1)) > 1;
    return inst.op == Op::CompositeInsert || inst.op == Op::CompositeConstruct;
  }

  /// Whether the instruction needs only those lanes of its operands that its own users need. An
  /// undefined lane could make a guarded one undefined behaviour.
  bool passes_demand(const Inst& inst) const {
    const TypeFacts type = facts(module_, inst.type);
    if (!type.is_vector() || !type.is_data || inst.decorations) return false;
    return (inst.has(Trait::Lanewise) && !inst.is_guarded()) || is_move(inst) ||
           inst.op == Op::Param || inst.op == Op::Select || inst.op == Op::VectorTimesScalar;
  }

  void demand(Value value, LaneMask lanes) {
    LaneMask& known = demand_[value];
    if ((lanes & ~known) == 0) return;
    known |= lanes;
    if (passes_demand(module_[value])) work_.push_back(value);
  }

  void seed(Value value, const Inst& inst) {
    if (inst.op == Op::Jump) {
      edges_.add(value);
      for (const Value param : module_[inst.target()].params) {
        if (!passes_demand(module_[param]))
          demand(inst.operand(module_[param].position()), kAllLanes);
      }
    } else if (passes_demand(inst)) {
      if (is_move(inst)) moves_.push_back(value);
    } else if (inst.op == Op::CompositeExtract && lanes_of(inst.operand(0)) > 1) {
      demand(inst.operand(0), lane_bit(inst.literal(0)));
    } else {
      for (const Value operand : inst.operands()) demand(operand, kAllLanes);
    }
  }

  void propagate(const Inst& inst, LaneMask lanes) {
    switch (inst.op) {
      case Op::CompositeInsert: return demand(inst.operand(1), lanes & ~lane_bit(inst.literal(0)));
      case Op::CompositeConstruct:
        for (const Value part : inst.operands()) {
          demand(part, lanes & first_lanes(lanes_of(part)));
          lanes >>= lanes_of(part);
        }
        return;
      case Op::VectorShuffle:
        for (uint32_t i = 0; i < inst.literal_count; ++i) {
          const uint32_t source = inst.literal(i);
          if ((lanes & lane_bit(i)) == 0 || source == kUndefinedLane) continue;
          const uint32_t second = lanes_of(inst.operand(0));
          demand(inst.operand(source < second ? 0 : 1),
                 lane_bit(source < second ? source : source - second));
        }
        return;
      case Op::Param:
        for (const Value jump : edges_.to(inst.parent))
          demand(module_[jump].operand(inst.position()), lanes);
        [[fallthrough]];
      default:
        for (const Value operand : inst.operands()) demand(operand, lanes);
    }
  }

  /// Returns whether the instruction was replaced.
  bool trim(Value value, const Inst& inst, LaneMask lanes) {
    if (inst.op == Op::CompositeInsert) {
      const bool is_needless =
          (lanes & lane_bit(inst.literal(0))) == 0 && !inst.flags.has(Flag::NonUniform);
      if (is_needless) {
        module_.replace(value, inst.operand(1));
      } else if ((lanes & first_lanes(lanes_of(value))) == lane_bit(inst.literal(0))) {
        cut(value, 1);
      }
      return is_needless;
    }
    // A mask of the operands that supply a demanded lane.
    uint32_t needed = 0;
    if (inst.op == Op::VectorShuffle) {
      for (uint32_t i = 0; i < inst.literal_count; ++i) {
        if ((lanes & lane_bit(i)) != 0)
          needed |= inst.literal(i) < lanes_of(inst.operand(0)) ? 1 : 2;
      }
    } else {
      for (uint32_t i = 0; i < inst.operand_count; lanes >>= lanes_of(inst.operand(i++))) {
        if ((lanes & first_lanes(lanes_of(inst.operand(i)))) != 0) needed |= 1U << i;
      }
    }
    for (uint32_t i = 0; i < inst.operand_count; ++i) {
      bool is_needed = false;
      for (uint32_t j = 0; j < inst.operand_count; ++j) {
        is_needed = is_needed || ((needed >> j & 1) != 0 && inst.operand(j) == inst.operand(i));
      }
      if (!is_needed) cut(value, i);
    }
    return false;
  }

  void cut(Value user, uint32_t operand) {
    const Value source = module_[user].operand(operand);
    if (module_.is_global(source) && module_[source].op != Op::Replaced) return;
    module_.set_operand(user, operand, make_undef(module_, module_[source].type));
  }

  Module& module_;
  Edges edges_{module_};
  IdMap<Value, LaneMask> demand_;
  std::vector<Value> work_;
  std::vector<Value> moves_;
};

}  // namespace

void trim_lanes(Module& module) {
  LaneTrimmer trimmer(module);
  for_each_body(module, [&](RegionId body) { trimmer.run(body); });
}

}  // namespace sinter::opt
