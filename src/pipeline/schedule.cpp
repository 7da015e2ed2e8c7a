// One fixed list of passes. Some run only if another changed something, but none runs until nothing
// changes, so the time is linear in the size of the inlined code.

#include "pipeline/schedule.hpp"

#include <algorithm>
#include <chrono>
#include <utility>
#include <vector>

#include "ir/compact.hpp"
#include "ir/verifier.hpp"
#include "ir/walk.hpp"
#include "pipeline/editor.hpp"
#include "pipeline/module.hpp"
#include "pipeline/passes.hpp"
#include "support/failure.hpp"

namespace sinter::pipeline {
namespace {

using Place = CustomPass::Place;

/// Wraps every pass with skipping, timing, verifying and reporting.
class Runner {
 public:
  Runner(ir::Module& ir, const Module& handle, const Options& options)
      : ir_(ir), handle_(handle), options_(options) {
    listen_for_rules();
  }
  ~Runner() { ir_.after_rule = nullptr; }

  /// Returns whether the pass changed anything.
  bool operator()(std::string_view name) {
    return run(name, [&] { find_pass(name)->run(ir_, options_); });
  }

  /// Runs the user's passes for one place in the schedule.
  bool operator()(Place place) {
    bool changed = false;
    for (const CustomPass& pass : options_.custom_passes) {
      if (pass.place == place) changed |= (*this)(pass);
    }
    return changed;
  }

  bool operator()(const CustomPass& pass) {
    return run(pass.name, [&] { run_custom_pass(ir_, pass); });
  }

  /// Removed instructions keep their place in the store. In a large module they would spread the
  /// rest beyond the caches, and swell every side table.
  void compact() {
    constexpr uint32_t kWorthwhile = 8192;
    if (!may_compact ||
        ir_.value_count() < std::max(kWorthwhile, compact_size_ + compact_size_ / 2))
      return;
    ir_ = ir::compact(ir_);
    listen_for_rules();
    compact_size_ = ir_.value_count();
  }

  bool allows(std::initializer_list<std::string_view> names) const {
    return std::ranges::find_first_of(options_.disabled_passes, names) ==
           options_.disabled_passes.end();
  }

  bool has_locals() const {
    bool found = false;
    ir::for_each_function(ir_, [&](ir::Value /*value*/, const ir::Inst& function) {
      ir::walk(ir_, function.body(), [&](ir::Value /*value*/, const ir::Inst& inst) {
        found |= inst.op == ir::Op::Variable;
      });
    });
    return found;
  }

  bool may_compact = false;

 private:
  /// The user is told after the pass, which may leave the caller's thread in a deep module.
  void listen_for_rules() {
    if (options_.after_rule)
      ir_.after_rule = [this](std::string_view name) { fired_.push_back(name); };
  }

  template <class Pass>
  bool run(std::string_view name, Pass pass) {
    if (steps_ == options_.pass_limit || !allows({name})) return false;
    ++steps_;
    using Clock = std::chrono::steady_clock;
    const Clock::time_point start = options_.after_pass ? Clock::now() : Clock::time_point();
    const uint64_t revision = ir_.revision();
    pass();
    const bool changed = ir_.revision() != revision;
    const Clock::duration time = options_.after_pass ? Clock::now() - start : Clock::duration();
    for (const std::string_view rule : std::exchange(fired_, {})) options_.after_rule(rule);
    if (options_.verify_each) verify_after(name);
    if (options_.after_pass) options_.after_pass({name, time, changed}, handle_);
    return changed;
  }

  void verify_after(std::string_view name) const {
    try {
      ir::verify(ir_);
    } catch (const Failure& failure) {
      fail(ErrorKind::Internal, "the IR is broken after the pass ", name, ": ", failure.what());
    }
  }

  ir::Module& ir_;
  const Module& handle_;
  const Options& options_;
  std::vector<std::string_view> fired_;
  size_t steps_ = 0;
  uint32_t compact_size_ = 0;
};

void tidy(Runner& run) {
  run("simplify");
  run("dead-code");
  run.compact();
}

/// Runs each of `passes`, and then tidies up if any changed something.
bool step(Runner& run, std::initializer_list<std::string_view> passes) {
  bool changed = false;
  for (const std::string_view pass : passes) changed |= run(pass);
  if (changed) tidy(run);
  return changed;
}

void optimize(Runner& run) {
  // It does the work of these four, so it must not stand in for one that is turned off.
  if (run.allows({"inline", "split", "promote", "simplify"})) run("shrink-callees");
  for (const std::string_view pass :
       {"inline", "localize", "split", "promote", "simplify", "dead-code"}) {
    run(pass);
  }
  run.compact();
  // Folding and unrolling make indices constant, and promotion makes bounds constant. Two rounds
  // reach the inner loop whose bound is the outer one's counter.
  if (run.has_locals()) step(run, {"split", "promote", "elide-copies"});
  if (run(Place::Middle)) tidy(run);
  for (int round = 0; round < 2 && step(run, {"unroll"}); ++round) step(run, {"split", "promote"});

  step(run, {"forward-memory", "ranges", "uniform", "hoist", "select"});
  step(run, {"merge-branches", "hoist", "select", "trim-lanes"});
  // What the first round joins has fewer users for the second.
  if (step(run, {"join-scalars"})) step(run, {"join-scalars", "select"});
  if (run("narrow-loads")) run("dead-code");
  if (run(Place::Last)) tidy(run);
}

/// Null for one of Sinter's own. Fails if there is no pass of that name.
const CustomPass* find_custom_pass(const Options& options, std::string_view name) {
  const auto custom = std::ranges::find(options.custom_passes, name, &CustomPass::name);
  if (custom != options.custom_passes.end()) return &*custom;
  if (find_pass(name) == nullptr)
    fail(ErrorKind::InvalidOption, "no pass is named ", printable(name));
  return nullptr;
}

}  // namespace

void run_schedule(ir::Module& ir, const Module& handle, const Options& options, Handles handles) {
  for (const std::string& name : options.disabled_passes) find_custom_pass(options, name);
  Runner run(ir, handle, options);
  run.may_compact = handles == Handles::MayChange;
  if (options.strip_debug) run("strip-debug");
  if (!options.specializations.empty() || options.freeze_specialization) run("specialize");
  if (options.discard != Discard::AsWritten) run("discard");
  if (options.exact) ir.features |= ir::Feature::ExactFloats;
  run(Place::First);
  if (options.level != Level::None) return optimize(run);
  run(Place::Middle);
  run(Place::Last);
  if (options.prune_unused) run("dead-code");
}

void run_passes(ir::Module& ir, const Module& handle, const Options& options,
                List<std::string_view> names) {
  Runner run(ir, handle, options);
  for (const std::string_view name : names) run(name);
}

void run_named_passes(Module& module, const Options& options, List<std::string_view> names) {
  for (const std::string_view name : names) find_custom_pass(options, name);
  ir::Features& features = ir_of(module).features;
  const bool is_exact_for_now = options.exact && !features.has(ir::Feature::ExactFloats);
  if (is_exact_for_now) features |= ir::Feature::ExactFloats;
  Runner run(ir_of(module), module, options);
  for (const std::string_view name : names) {
    const CustomPass* const custom = find_custom_pass(options, name);
    custom != nullptr ? run(*custom) : run(name);
  }
  if (is_exact_for_now) features = features.without(ir::Feature::ExactFloats);
}

}  // namespace sinter::pipeline
