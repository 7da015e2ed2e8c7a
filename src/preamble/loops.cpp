// What depends on a loop's counter has no twin until the loop is unrolled. That is done where all
// of the loop then goes to the preamble, or where a driver would unroll it anyway.
//
// This only estimates what is uniform. A wrong guess costs space, and nothing else.

#include "preamble/loops.hpp"

#include <algorithm>
#include <vector>

#include "analysis/cost.hpp"
#include "analysis/memory.hpp"
#include "analysis/trip_count.hpp"
#include "ir/control.hpp"
#include "ir/walk.hpp"
#include "support/stack.hpp"

namespace sinter::preamble {
namespace {

using namespace ir;

constexpr uint32_t kMaxTrips = 32;
/// Scalar instructions in all the copies: about as many as Mesa unrolls, and as a preamble may
/// take.
constexpr uint64_t kMaxInStage = 800;
constexpr uint64_t kMaxInPreamble = 8192;
/// Mesa unrolls a larger loop if it counts through a local array.
constexpr uint64_t kMaxWithTable = 3200;

/// What a value depends on.
enum class Input : uint8_t { Uniforms = 1, Counter = 2, Invocation = 4 };
using Inputs = BitMask<Input>;

/// In the units of `analysis::cost_of`, which stand in for scalar instructions.
struct Tally {
  uint64_t size = 0;
  uint64_t varying = 0;
  uint64_t hoistable = 0;
  bool has_loop = false;
  bool indexes_table = false;

  void add(const Tally& other, uint64_t times) {
    size += other.size * times;
    varying += other.varying * times;
    hoistable += other.hoistable * times;
    has_loop |= other.has_loop;
    indexes_table |= other.indexes_table;
  }

  uint64_t limit() const {
    if (varying == 0) return kMaxInPreamble;
    return indexes_table ? kMaxWithTable : kMaxInStage;
  }
};

class Dependence {
 public:
  explicit Dependence(const ir::Module& module) : module_(module) {
    for_each_body(module, [&](RegionId body) {
      // The second round sees what the first sent back to the start of each loop.
      for (int round = 0; round < 2; ++round) {
        walk(module, body, [&](Value value, const Inst& inst) { trace(value, inst); });
      }
    });
  }

  Inputs of(Value value) const { return inputs_.get(value); }
  bool is_counted(Value value) const {
    return of(value).has(Input::Counter) && !of(value).has(Input::Invocation);
  }
  /// 0 unless the loop is short.
  uint32_t trips(Value loop) const { return trips_.get(loop); }

 private:
  Inputs inputs_of_memory(Value pointer) const {
    using enum grammar::StorageClass;
    switch (analysis::storage_of(module_, pointer)) {
      case Uniform:
      case PushConstant: return Input::Uniforms;
      case Function: return inputs_.get(analysis::root_of(module_, pointer));
      default: return Input::Invocation;
    }
  }

  void trace(Value value, const Inst& inst) {
    Inputs all = inputs_.get(value);
    for (const Value operand : inst.operands()) all |= inputs_.get(operand);
    if (inst.op == Op::Jump) {
      const Inputs deciding = inputs_.get(module_[inst.parent].owner);
      for (const Value param : module_[inst.target()].params) {
        inputs_[param] |= deciding | inputs_.get(inst.operand(module_[param].position()));
      }
    } else if (inst.op == Op::Load) {
      all |= inputs_of_memory(inst.pointer());
    } else if (inst.op == Op::Store) {
      inputs_[analysis::root_of(module_, inst.pointer())] |= all;
    } else if (inst.op == Op::Param) {
      const Region& region = module_[inst.parent];
      if (region.kind == RegionKind::Body) {
        all |= trips(region.owner) != 0 ? Input::Counter : Input::Invocation;
      }
    } else if (inst.op == Op::Loop) {
      const auto count = analysis::count_trips(module_, inst, kMaxTrips);
      trips_[value] = count ? count->passes : 0;
    } else if (!inst.has(Trait::Pure) && !inst.is_construct() && inst.op != Op::Variable) {
      all |= Input::Invocation;
    }
    inputs_[value] = all;
  }

  const ir::Module& module_;
  IdMap<Value, Inputs> inputs_;
  IdMap<Value, uint32_t> trips_;
};

class Hints {
 public:
  explicit Hints(ir::Module& module) : module_(module), dependence_(module) {}

  bool run() {
    for_each_body(module_, [&](RegionId body) { tally(body); });
    return has_asked_;
  }

 private:
  Tally tally(RegionId region) {
    if (stack_is_low()) return on_fresh_stack([&] { return tally(region); });
    Tally total;
    for (const Value value : module_.insts(region)) {
      const Inst& inst = module_[value];
      if (inst.is_construct()) {
        Tally inner;
        for (const RegionId part : module_.regions(inst)) inner.add(tally(part), 1);
        const uint32_t copies = inst.op == Op::Loop ? ask(value, inner) : 1;
        total.add(inner, std::max(copies, 1U));
        total.has_loop |= copies == 0;
      } else if (inst.is_access_chain()) {
        total.indexes_table |=
            analysis::storage_of(module_, value) == grammar::StorageClass::Function &&
            std::ranges::any_of(inst.indices(), [&](Value i) { return dependence_.is_counted(i); });
      } else if (inst.op != Op::Jump && !analysis::moves_lanes(module_, inst.spec())) {
        const uint64_t size = std::max(1U, analysis::cost_of(module_, inst));
        const Inputs inputs = dependence_.of(value);
        total.size += size;
        if (inputs.has(Input::Invocation)) {
          total.varying += size;
        } else if (inputs.has(Input::Counter) && inputs.has(Input::Uniforms) &&
                   inst.has(Trait::Pure)) {
          total.hoistable += size;
        }
      }
    }
    return total;
  }

  /// Returns the number of copies, or 0 if it stays a loop.
  uint32_t ask(Value loop, const Tally& body) {
    const Inst& inst = module_[loop];
    const uint32_t trips = dependence_.trips(loop);
    if (trips == 0 || has_control(inst, grammar::LoopControl::DontUnroll)) return 0;
    const bool fits = !body.has_loop && body.size * trips <= body.limit();
    if (!fits || body.hoistable == 0) return 0;
    std::vector<uint32_t> control(inst.literals().begin(), inst.literals().end());
    control.front() |= static_cast<uint32_t>(grammar::LoopControl::Unroll);
    module_.define(loop, {Op::Loop, {}, inst.operands(), control});
    has_asked_ = true;
    return trips;
  }

  ir::Module& module_;
  Dependence dependence_;
  bool has_asked_ = false;
};

}  // namespace

bool ask_to_unroll(ir::Module& module) { return module.may_have(Op::Loop) && Hints(module).run(); }

}  // namespace sinter::preamble
