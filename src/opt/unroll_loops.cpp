// A loop becomes a Scope that holds a copy of each iteration. A continue becomes an exit from a
// Scope around that copy of the body, and a break leaves the whole, so invocations reconverge as
// they did:
//
//     loop { B } continuing { C }     =>     scope { scope { B } C  scope { B } C ... }
//
// Each copy of the test gets its known outcome, and `simplify` takes the Scopes away.
//
// A hinted loop that stays keeps its hint, so the driver can still unroll it. It knows more, such
// as the specialisation constants, and so the hint alone is no reason to grow the code by much.

#include "opt/unroll_loops.hpp"

#include <algorithm>
#include <optional>
#include <vector>

#include "analysis/memory.hpp"
#include "analysis/pinned_arrays.hpp"
#include "analysis/trip_count.hpp"
#include "ir/builder.hpp"
#include "ir/cloner.hpp"
#include "ir/constants.hpp"
#include "ir/control.hpp"
#include "ir/types.hpp"
#include "ir/walk.hpp"
#include "support/stack.hpp"

namespace sinter::opt {
namespace {

using namespace ir;

constexpr uint32_t kMaxTrips = 32;
constexpr uint32_t kMaxHintedTrips = 1024;
/// In instructions: for one loop, and for a module beyond a multiple of its size.
constexpr uint64_t kMaxCopied = 16'384;
constexpr uint64_t kAllowance = 4 * kMaxCopied;
constexpr uint64_t kBudgetPerInstruction = 8;
/// The labels, branches and merge that a loop takes in SPIR-V.
constexpr uint32_t kLoopOverhead = 7;
/// How much a loop may grow if that turns a local array into values, which drivers would otherwise
/// keep in slow memory.
constexpr uint32_t kArrayAllowance = 48;
/// How much it may grow for a hint alone.
constexpr uint32_t kHintAllowance = 48;

enum class UnrollGoal : uint8_t { Size, Speed, EveryHint };

/// Estimates how much of a loop is left in each copy, once its counters are constants.
class Survey {
 public:
  Survey(const Module& module, IdMap<Value, Value>& known_in, Value loop)
      : module_(module), known_in_(known_in), loop_(loop) {
    const RegionId body = module.first_region(module[loop]);
    const Inst& back_edge = module[module[module[body].next].last];
    for (const Value param : module[body].params) {
      if (is_counter(param, back_edge)) known_in[param] = loop;
    }
    size = kLoopOverhead + static_cast<uint32_t>(module[body].params.size());
    for (const RegionId region : module.regions(module[loop])) {
      walk(module, region, [&](Value value, const Inst& inst) { add(value, inst); });
    }
  }

  uint32_t size = 0;
  uint32_t size_of_copy = 0;
  /// The local variables that it indexes by its counters.
  std::vector<Value> arrays;
  bool holds_loop = false;

 private:
  bool is_known(Value value) const {
    return is_constant(module_[value]) || known_in_.get(value) == loop_;
  }

  bool is_counter(Value param, const Inst& back_edge) const {
    if (!is_constant(module_[module_[param].initializer()]) ||
        back_edge.operand_count <= module_[param].position()) {
      return false;
    }
    const Inst& step = module_[back_edge.operand(module_[param].position())];
    return step.has(Trait::Pure) && std::ranges::all_of(step.operands(), [&](Value operand) {
             return operand == param || is_constant(module_[operand]);
           });
  }

  bool is_local_element(Value pointer) const {
    return known_in_.get(pointer) == loop_ && module_[pointer].is_access_chain();
  }

  /// An array whose length is a specialisation constant cannot be split.
  bool leads_into_fixed_local(Value chain) const {
    if (analysis::storage_of(module_, chain) != grammar::StorageClass::Function) return false;
    const Inst* type = &module_[pointee_of(module_, analysis::root_of(module_, chain))];
    while (type->op == Op::TypeArray && known_bits(module_, type->array_length())) {
      type = &module_[type->operand(0)];
    }
    return type->op != Op::TypeArray;
  }

  void add(Value value, const Inst& inst) {
    holds_loop |= inst.op == Op::Loop;
    const bool is_test = as_conditional_exit(module_, inst).has_value();
    const uint32_t weight = inst.op == Op::Jump ? 0 : inst.is_construct() && !is_test ? 5 : 1;
    size += weight;
    const auto known = [&](Value operand) { return is_known(operand); };
    bool folds = false;
    if (inst.is_access_chain()) {
      folds = std::ranges::all_of(inst.indices(), known) && leads_into_fixed_local(value);
      const auto is_fixed = [&](Value index) { return is_constant(module_[index]); };
      if (folds && !std::ranges::all_of(inst.indices(), is_fixed)) {
        arrays.push_back(analysis::root_of(module_, value));
      }
    } else if (inst.op == Op::Load || inst.op == Op::Store) {
      if (!is_local_element(inst.pointer())) size_of_copy += weight;
      return;
    } else if (inst.has(Trait::Pure) || inst.op == Op::If || inst.op == Op::Switch) {
      folds = !inst.has(Trait::Convergent) && std::ranges::all_of(inst.operands(), known);
    }
    if (folds) {
      known_in_[value] = loop_;
    } else {
      size_of_copy += weight;
    }
  }

  const Module& module_;
  /// For each value, the last loop in whose copies it would be a constant.
  IdMap<Value, Value>& known_in_;
  Value loop_;
};

class Unroller {
 public:
  Unroller(Module& module, UnrollGoal goal) : module_(module), goal_(goal) {}

  void run() {
    for_each_body(module_, [&](RegionId body) { visit(body, 0); });
  }

 private:
  /// Returns the height of the region.
  uint32_t visit(RegionId region, uint32_t depth) {
    if (stack_is_low()) return on_fresh_stack([&] { return visit(region, depth); });
    uint32_t tallest = 0;
    for (const Value value : module_.insts(region)) {
      const Inst& inst = module_[value];
      budget_ += kBudgetPerInstruction;
      if (!inst.is_construct()) continue;
      uint32_t height = 0;
      for (const RegionId inner : module_.regions(inst)) {
        height = std::max(height, 1 + visit(inner, depth + 1));
      }
      if (inst.op == Op::Loop && depth + height < kMaxNesting && try_to_unroll(value)) ++height;
      tallest = std::max(tallest, height);
    }
    return tallest;
  }

  bool try_to_unroll(Value loop) {
    const Inst& inst = module_[loop];
    if (has_control(inst, grammar::LoopControl::DontUnroll) || yields_non_data(module_, inst))
      return false;
    const bool is_hinted =
        goal_ != UnrollGoal::Size && has_control(inst, grammar::LoopControl::Unroll);
    const std::optional<analysis::TripCount> trips =
        analysis::count_trips(module_, inst, is_hinted ? kMaxHintedTrips : kMaxTrips);
    if (!trips) return false;

    const Survey survey(module_, known_in_, loop);
    const bool tests_first = module_[module_[trips->test].parent].kind == RegionKind::Body;
    const uint64_t iterations = trips->passes + (tests_first ? 0 : 1);
    const uint64_t copied = uint64_t{survey.size} * (trips->passes + 1);
    if (!is_worth_it(survey, iterations, is_hinted) || copied > budget_ ||
        (iterations > 1 && copied > kMaxCopied)) {
      return false;
    }
    budget_ -= copied;
    unroll(loop, *trips);
    return true;
  }

  bool is_worth_it(const Survey& survey, uint64_t iterations, bool is_hinted) {
    const auto grows_at_most = [&](uint32_t allowance) {
      return iterations * survey.size_of_copy <= survey.size + allowance;
    };
    if (grows_at_most(0)) return true;
    if (!is_hinted) {
      return goal_ != UnrollGoal::Size && grows_at_most(kArrayAllowance) && frees_array(survey);
    }
    return goal_ == UnrollGoal::EveryHint ||
           (!survey.holds_loop && grows_at_most(kHintAllowance)) || frees_array(survey);
  }

  bool frees_array(const Survey& survey) {
    if (survey.arrays.empty()) return false;
    if (!pinned_) pinned_ = analysis::find_pinned_arrays(module_, kMaxHintedTrips);
    return std::ranges::any_of(survey.arrays,
                               [&](Value array) { return !pinned_->contains(array); });
  }

  void unroll(Value loop, analysis::TripCount trips) {
    const Inst& inst = module_[loop];
    const RegionId body = module_.first_region(inst);
    const RegionId continuing = module_[body].next;
    const bool leaves_when = as_conditional_exit(module_, module_[trips.test])->when;
    const Value back_edge = module_[continuing].last;
    std::vector<Value> state;
    for (const Value param : module_[body].params) state.push_back(module_[param].initializer());

    const RegionId whole = module_.add_region(loop, RegionKind::Arm, inst.merge());
    module_.edit(whole).next = {};
    module_.define(loop, {Op::Scope});
    builder_.move_to_end(whole);
    builder_.set_location(inst.location);
    for (uint32_t pass = 0; pass <= trips.passes; ++pass) {
      for (const Value param : module_[body].params) {
        const Inst& original = module_[param];
        cloner_.map(param,
                    builder_.keeping_non_uniform(state[original.position()], original.flags));
      }
      const bool leaves = pass == trips.passes;
      if (leaves && module_[trips.test].parent == body) {
        cloner_.clone(body, whole, module_[trips.test].next);
      } else {
        copy_body(body, continuing);
        cloner_.clone(continuing, whole, back_edge);
      }
      if (leaves || trips.is_exact) {
        module_.set_operand(cloner_.mapped(trips.test), 0,
                            make_bool(module_, leaves == leaves_when));
      }
      for (size_t i = 0; !leaves && i < state.size(); ++i) {
        state[i] = cloner_.mapped(module_[back_edge].operand(i));
      }
    }
    builder_.insert({Op::Unreachable});
  }

  void copy_body(RegionId body, RegionId continuing) {
    const Inst& scope = module_[builder_.construct(Op::Scope)];
    cloner_.map(continuing, scope.merge());
    for (const Value param : module_[continuing].params) {
      cloner_.map(param, module_.add_param_like(scope.merge(), param));
    }
    cloner_.clone(body, module_.first_region(scope));
  }

  Module& module_;
  const UnrollGoal goal_;
  /// Found when first needed.
  std::optional<IdSet<Value>> pinned_;
  uint64_t budget_ = kAllowance;
  Builder builder_{module_};
  Cloner cloner_{module_};
  IdMap<Value, Value> known_in_;
};

}  // namespace

void unroll_loops(Module& module, bool may_grow) {
  if (!module.may_have(Op::Loop)) return;
  Unroller(module, may_grow ? UnrollGoal::Speed : UnrollGoal::Size).run();
}

void unroll_hinted_loops(Module& module) {
  if (module.may_have(Op::Loop)) Unroller(module, UnrollGoal::EveryHint).run();
}

}  // namespace sinter::opt
