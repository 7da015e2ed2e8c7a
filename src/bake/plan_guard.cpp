// A buffer may be bound short, or not at all, where the shader does not get to read it. So a guard
// may read only what the shader is sure to read, given what the guard has found so far:
//
//     if (u.enable) x *= u.strength;     round 1: u.enable;  round 2, if it is true: u.strength
//
// Each round is baked into a copy of the module, which then shows what is sure next. Push constants
// may always be read. The copy also shows whether the guard pays.

#include "bake/plan_guard.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "analysis/cost.hpp"
#include "analysis/memory.hpp"
#include "analysis/trip_count.hpp"
#include "bake/bake.hpp"
#include "bake/blocks.hpp"
#include "ir/constants.hpp"
#include "ir/walk.hpp"
#include "opt/remove_dead_code.hpp"
#include "opt/simplify.hpp"

namespace sinter::bake {
namespace {

using namespace ir;

constexpr int kMaxRounds = 4;
/// A larger struct or array that is read whole is not worth comparing.
constexpr uint64_t kMaxComparedBytes = 256;

/// A second copy of the code must save at least this share of the work.
constexpr double kLeastSaving = 0.03;

/// In additions. A loop is taken to run four times, and to lose a little by not being counted.
double work_in(const Module& module, RegionId region) {
  if (stack_is_low()) return on_fresh_stack([&] { return work_in(module, region); });
  constexpr double kBranch = 2;
  constexpr double kMost = 1e12;
  double work = 0;
  for (const Value value : module.insts(region)) {
    const Inst& inst = module[value];
    if (inst.has(Trait::Pure)) work += analysis::cost_of(module, inst);
    if (!inst.is_construct()) continue;
    double inner = kBranch;
    for (const RegionId part : module.regions(inst)) inner += work_in(module, part);
    if (inst.op == Op::Loop) inner *= analysis::count_trips(module, inst, 64) ? 4 : 5;
    work += inner;
  }
  return std::min(work, kMost);
}

class GuardPlanner {
 public:
  GuardPlanner(const Module& module, Value function, const Contents& given)
      : copy_(module), body_(module[function].body()), given_(given) {}

  GuardPlan run() {
    // Floats are kept exact only until the stages are linked.
    if (!copy_.features.has(Feature::FloatControls))
      copy_.features = copy_.features.without(Feature::ExactFloats);
    tidy();
    const double general = work_in(copy_, body_);
    double comparisons = 0;
    for (int round = 0; round < kMaxRounds; ++round) {
      probe_sure_reads(body_, {});
      if (probes_.empty() || round + 1 == kMaxRounds) probe_push_constants();
      if (probes_.empty()) break;
      comparisons += static_cast<double>(probes_.size());
      plan_.rounds.push_back(std::exchange(probes_, {}));
      bake_fixed_reads(copy_, body_, plan_.contents);
      tidy();
    }
    const double saving = general - work_in(copy_, body_) - comparisons;
    return saving > kLeastSaving * general ? std::move(plan_) : GuardPlan();
  }

 private:
  void tidy() {
    opt::simplify_in(copy_, {body_});
    opt::remove_dead_code(copy_);
  }

  /// Goes as far as every invocation does that enters `region` and gets past `passed`.
  void probe_sure_reads(RegionId region, Value passed) {
    if (stack_is_low()) return on_fresh_stack([&] { probe_sure_reads(region, passed); });
    for (const Value value : copy_.insts(region)) {
      const Inst& inst = copy_[value];
      if (value == passed) continue;
      if (inst.op == Op::Load) probe_load(inst);
      if (inst.op == Op::Scope) probe_sure_reads(copy_.first_region(inst), {});
      if (inst.op == Op::Loop)
        probe_sure_reads(copy_.first_region(inst), analysis::test_passed_on_entry(copy_, inst));
      if (inst.is_construct() ? may_be_left_early(value) : may_end_invocation(inst)) return;
    }
  }

  static bool may_end_invocation(const Inst& inst) {
    return inst.op == Op::FunctionCall || inst.op == Op::DemoteToHelperInvocation ||
           inst.op == Op::ReportIntersectionKHR ||
           (inst.has(Trait::Terminator) && inst.op != Op::Jump && inst.op != Op::Unreachable);
  }

  bool may_be_left_early(Value construct) {
    bool may = false;
    outermost_[construct] = construct;
    for (const RegionId region : copy_.regions(copy_[construct])) {
      walk(copy_, region, [&](Value value, const Inst& inst) {
        if (inst.is_construct()) outermost_[value] = construct;
        may |= inst.op == Op::Jump ? outermost_.get(copy_[inst.target()].owner) != construct
                                   : may_end_invocation(inst);
      });
    }
    return may;
  }

  void probe_push_constants() {
    walk(copy_, body_, [&](Value /*value*/, const Inst& inst) {
      if (inst.op == Op::Load &&
          analysis::storage_of(copy_, inst.pointer()) == grammar::StorageClass::PushConstant) {
        probe_load(inst);
      }
    });
  }

  void probe_load(const Inst& load) {
    Path path;
    if (!blocks_.follow(load.pointer(), path) || !memory_.is_constant_load(load.spec())) return;
    Part part = blocks_.whole(path.variable);
    Probe probe = {.variable = path.variable};
    for (const Value index : path.indices) {
      const uint64_t known = known_index(copy_, index).value_or(UINT64_MAX);
      if (known >= member_count(copy_, part.type).value_or(0)) return;
      probe.path.push_back(static_cast<uint32_t>(known));
      part = blocks_.part_of(part, known);
    }
    if (blocks_.extent_of(part) <= kMaxComparedBytes) probe_part(part, probe);
  }

  void probe_part(const Part& part, Probe& probe) {
    if (stack_is_low()) return on_fresh_stack([&] { probe_part(part, probe); });
    const TypeFacts type = facts(copy_, part.type);
    if (!type.is_scalar()) {
      if (!given_.touches(part.place, blocks_.extent_of(part))) return;
      for (uint32_t i = 0; i < member_count(copy_, part.type).value_or(0); ++i) {
        probe.path.push_back(i);
        probe_part(blocks_.part_of(part, i), probe);
        probe.path.pop_back();
      }
      return;
    }
    const std::optional<uint64_t> bits = given_.bits(part.place, type.width);
    // The bits of a half that is only for storage cannot be had.
    const bool has_bits = type.is_data || type.kind == ScalarKind::Int;
    if (!bits || !has_bits || plan_.contents.bits(part.place, type.width)) return;
    plan_.contents.put(part.place, bytes_of(*bits, type.width));
    probes_.push_back({probe.variable, probe.path, part.type, *bits});
  }

  Module copy_;
  const RegionId body_;
  const Contents& given_;
  Blocks blocks_{copy_};
  analysis::ConstantMemory memory_{copy_};
  /// Of each construct, the last one that `may_be_left_early` found it in.
  IdMap<Value, Value> outermost_;
  std::vector<Probe> probes_;
  GuardPlan plan_;
};

}  // namespace

GuardPlan plan_guard(const Module& module, Value function, const Contents& given) {
  return GuardPlanner(module, function, given).run();
}

}  // namespace sinter::bake
