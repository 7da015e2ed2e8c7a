// A descriptor cannot leave a branch, so each instruction that uses one goes into the switch too,
// with all the steps that lead to it:
//
//     %r = sample (load T[i]) p
//     =>  %r = switch i { 0: sample (load T[0]) p;  default: sample (load T[1]) p }
//
// Each access stays where it was among the effects, and reaches only the descriptor that it did. An
// index out of bounds gets the last one.
//
// An index that is NonUniform may part a quad, which then has no derivatives. So sampling is given
// gradients from before the switch. What cannot take any runs there, on every element.

#include <algorithm>
#include <map>
#include <vector>

#include "analysis/memory.hpp"
#include "descriptors/derivatives.hpp"
#include "descriptors/steps.hpp"
#include "ir/constants.hpp"
#include "ir/walk.hpp"
#include "stage/term.hpp"
#include "support/failure.hpp"
#include "support/stack.hpp"

namespace sinter::descriptors {
namespace {

using namespace ir;

/// SPIR-V's limit.
constexpr uint32_t kMaxCases = 16'383;
/// The instructions that all the cases of a module may have.
constexpr uint64_t kMaxCopies = 1'000'000;

class Switcher {
 public:
  explicit Switcher(Module& module) : module_(module) {}

  void run(Values variables, Aggregates kinds) {
    const Paths paths(module_, variables);
    for (const Value step : paths.steps()) {
      if (module_[step].is_access_chain()) find_picks(step, paths, kinds);
    }
    if (picks_.empty()) return;
    ir::rewrite(module_, [&](Value value, const Inst& inst) { visit(value, inst); });
    remove_unused(module_, steps_);
  }

 private:
  /// An operand of an access chain that picks a descriptor at run time.
  struct Pick {
    uint32_t operand;
    uint32_t count;
    Value variable;
  };
  /// One level of the switches round a use.
  struct Choice {
    Value index;
    uint32_t count;
    Value variable;
    /// In the case that is being built.
    Value constant = {};
  };

  void find_picks(Value chain, const Paths& paths, Aggregates kinds) {
    const Path& path = *paths.find(chain);
    const size_t earlier = path.indices.size() - module_[chain].indices().size();
    Value type = pointee_of(module_, path.variable);
    for (size_t i = 0; i < path.indices.size(); ++i) {
      const uint32_t count = part_count(module_, type, kinds);
      if (count == 0) return;
      const std::optional<uint64_t> known = known_index(module_, path.indices[i]);
      if (!known && i >= earlier)
        picks_[chain].push_back({static_cast<uint32_t>(1 + i - earlier), count, path.variable});
      type = member_type(module_, type, known.value_or(0));
    }
  }

  std::span<const Pick> picks_of(Value step) const {
    const auto found = picks_.find(step);
    return found != picks_.end() ? found->second : std::span<const Pick>();
  }

  /// Whether it gives a pointer or a handle, and the same one wherever it stands.
  bool is_step(const Inst& inst) const {
    const TypeFacts type = facts(module_, inst.type);
    if (type.is_data || !type.has_opaque_part) return false;
    return inst.op == Op::Load ? analysis::storage_of(module_, inst.pointer()) ==
                                     grammar::StorageClass::UniformConstant
                               : inst.has(Trait::Pure);
  }

  void visit(Value value, const Inst& inst) {
    const auto is_picked = [&](Value operand) { return ranks_.get(operand) != 0; };
    if (picks_of(value).empty() && std::ranges::none_of(inst.operands(), is_picked)) return;
    // A pointer that leaves its region keeps its index.
    if (inst.has(Trait::Terminator) || inst.op == Op::Variable) return;
    if (!is_step(inst)) return expand(value);
    steps_.push_back(value);
    ranks_[value] = static_cast<uint32_t>(steps_.size());
  }

  /// Sets `route_` and `choices_`.
  void trace(Value use) {
    std::map<uint32_t, Value> by_rank;
    for (std::vector<Value> pending = {use}; !pending.empty();) {
      const Inst& inst = module_[pending.back()];
      pending.pop_back();
      for (const Value operand : inst.operands()) {
        const uint32_t rank = ranks_.get(operand);
        if (rank != 0 && by_rank.emplace(rank, operand).second) pending.push_back(operand);
      }
    }
    route_.clear();
    choices_.clear();
    for (const auto& [rank, step] : by_rank) {
      route_.push_back(step);
      for (const Pick& pick : picks_of(step)) add_choice(module_[step].operand(pick.operand), pick);
    }
    route_.push_back(use);
  }

  /// An index that picks from several arrays is within the shortest. Indices are signed.
  void add_choice(Value index, const Pick& pick) {
    const uint64_t reach = uint64_t{1} << (facts_of(module_, index).width - 1);
    const auto count = static_cast<uint32_t>(std::min<uint64_t>(pick.count, reach));
    const auto same = std::ranges::find(choices_, index, &Choice::index);
    if (same == choices_.end()) return choices_.push_back({index, count, pick.variable});
    same->count = std::min(same->count, count);
  }

  [[noreturn]] void refuse(const char* problem) const {
    unsupported(describe(module_, choices_.back().variable), " is indexed at run time, and ",
                problem);
  }

  void check_limits(const Inst& use) {
    uint64_t copies = route_.size();
    for (const Choice& choice : choices_) {
      if (choice.count > kMaxCases) refuse("has more elements than a switch may have cases");
      copies = std::min(copies * choice.count, kMaxCopies + 1);
    }
    copies_made_ += copies;
    if (copies_made_ > kMaxCopies) refuse("the switches would need over a million instructions");
    size_t depth = choices_.size();
    for (RegionId at = use.parent; module_[at].kind != RegionKind::Function; ++depth)
      at = module_.enclosing(at);
    if (depth > kMaxNesting) refuse("the code is nested too deeply for a switch");
  }

  bool may_part_quad() const {
    if (std::ranges::max(choices_, {}, &Choice::count).count == 1) return false;
    const auto is_marked = [&](Value value) { return module_[value].flags.has(Flag::NonUniform); };
    return std::ranges::any_of(route_, is_marked) ||
           std::ranges::any_of(choices_, is_marked, &Choice::index);
  }

  /// The type in which the result leaves the switch, or null. A phi cannot carry a number that is
  /// only for storage, so that is widened.
  Value carried_type(const Inst& use) {
    if (!use.type || is_void_call(module_, use.spec())) return {};
    const TypeFacts type = facts(module_, use.type);
    if (type.is_data) return use.type;
    if (type.lanes == 0) refuse("what is read from it cannot leave a switch");
    return stage::type_of(module_, stage::Number::of(type).with_width(32), type.lanes);
  }

  void expand(Value use) {
    trace(use);
    check_limits(module_[use]);
    const bool parts_quad = may_part_quad() && takes_derivatives(module_, module_[use]);
    if (parts_quad) use = route_.back() = give_gradients(builder_, use);
    const Inst& inst = module_[use];
    runs_ahead_ = parts_quad && takes_derivatives(module_, inst);
    carried_type_ = carried_type(inst);

    builder_.move_before(use);
    ahead_.move_before(use);
    const Value result = build_from(0);
    if (!result) return module_.remove(use);
    builder_.move_before(use);
    module_.replace(use, convert(builder_, result, inst.type));
  }

  Value convert(Builder& builder, Value value, Value type) const {
    if (module_[value].type == type) return value;
    return stage::Term(builder, value).to(stage::Number::of(facts(module_, type))).value();
  }

  /// Builds the switches from one level inwards, and returns their result.
  Value build_from(size_t level) {
    if (stack_is_low()) return on_fresh_stack([&] { return build_from(level); });
    if (level == choices_.size()) return copy_route(runs_ahead_ ? ahead_ : builder_);
    Choice& choice = choices_[level];
    if (choice.count == 1) {
      choice.constant = make_uint(module_, 0);
      return build_from(level + 1);
    }
    const Value construct = builder_.construct(Op::Switch, {choice.index}, {0});
    if (builder_.region() == module_[route_.back()].parent) ahead_.move_before(construct);
    const RegionId merge = module_[construct].merge();
    RegionId region = merge;
    for (uint64_t i = 0; i < choice.count; ++i) {
      region = module_.add_region(construct, RegionKind::Case, region);
      module_.edit(region).is_default = i + 1 == choice.count;
      if (i + 1 != choice.count) module_.set_case_values(region, {&i, 1});
      choice.constant = make_uint(module_, static_cast<uint32_t>(i));
      builder_.move_to_end(region);
      const Value result = build_from(level + 1);
      builder_.move_to_end(region);
      builder_.jump(merge, Values(&result, result ? 1 : 0));
    }
    if (!carried_type_) return {};
    const Value result = module_.add_param(merge, carried_type_);
    module_.edit(result).flags = module_[route_.back()].flags;
    return result;
  }

  Value copy_route(Builder& builder) {
    Value copy;
    for (const Value original : route_) {
      const Inst& inst = module_[original];
      copy = copies_[original] = module_.duplicate(inst);
      for (uint32_t i = 0; i < inst.operand_count; ++i) {
        if (ranks_.get(inst.operand(i)) != 0)
          module_.set_operand(copy, i, copies_.get(inst.operand(i)));
      }
      for (const Pick& pick : picks_of(original)) {
        const auto choice = std::ranges::find(choices_, inst.operand(pick.operand), &Choice::index);
        module_.set_operand(copy, pick.operand, choice->constant);
      }
      builder.place(copy);
    }
    return carried_type_ ? convert(builder, copy, carried_type_) : Value();
  }

  Module& module_;
  Builder builder_{module_};
  /// Builds in front of the outermost switch.
  Builder ahead_{module_};
  std::map<Value, std::vector<Pick>> picks_;
  /// The steps that depend on a pick, and the place of each among them, from 1.
  std::vector<Value> steps_;
  IdMap<Value, uint32_t> ranks_;
  uint64_t copies_made_ = 0;

  // Of the use that is being expanded.
  /// Its steps in program order, and then itself.
  std::vector<Value> route_;
  std::vector<Choice> choices_;
  IdMap<Value, Value> copies_;
  Value carried_type_;
  bool runs_ahead_ = false;
};

}  // namespace

void switch_on_indices(Module& module, Values variables, Aggregates kinds) {
  Switcher(module).run(variables, kinds);
}

}  // namespace sinter::descriptors
