// One fixed list of passes. Some run only if another changed something, but none runs until nothing
// changes, so the time is linear in the size of the inlined code.

#include "pipeline/schedule.hpp"

#include <algorithm>
#include <chrono>

#include "ir/verifier.hpp"
#include "pipeline/passes.hpp"
#include "support/failure.hpp"

namespace sinter::pipeline {
namespace {

/// Wraps every pass with skipping, timing, verifying and reporting.
class Runner {
 public:
  Runner(ir::Module& ir, const Module& handle, const Options& options)
      : ir_(ir), handle_(handle), options_(options) {
    ir_.after_rule = options.after_rule;
  }
  ~Runner() { ir_.after_rule = nullptr; }

  /// Returns whether the pass changed anything.
  bool operator()(std::string_view name) {
    if (steps_ == options_.pass_limit || std::ranges::count(options_.disabled_passes, name) != 0) {
      return false;
    }
    ++steps_;
    using Clock = std::chrono::steady_clock;
    const Clock::time_point start = options_.after_pass ? Clock::now() : Clock::time_point();
    const uint64_t revision = ir_.revision();
    find_pass(name)->run(ir_, options_);
    const bool changed = ir_.revision() != revision;
    const Clock::duration time = options_.after_pass ? Clock::now() - start : Clock::duration();
    if (options_.verify_each) verify_after(name);
    if (options_.after_pass) options_.after_pass({name, time, changed}, handle_);
    return changed;
  }

 private:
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
  size_t steps_ = 0;
};

/// Runs each of `passes`, and then tidies up if any changed something.
bool step(Runner& run, std::initializer_list<std::string_view> passes) {
  bool changed = false;
  for (const std::string_view pass : passes) changed |= run(pass);
  if (changed) {
    run("simplify");
    run("dead-code");
  }
  return changed;
}

void optimize(Runner& run) {
  for (const std::string_view pass :
       {"inline", "localize", "split", "promote", "simplify", "dead-code"}) {
    run(pass);
  }
  // Folding and unrolling make indices constant, and promotion makes bounds constant. Two rounds
  // reach the inner loop whose bound is the outer one's counter.
  step(run, {"split", "promote", "elide-copies"});
  for (int round = 0; round < 2 && step(run, {"unroll"}); ++round) step(run, {"split", "promote"});

  step(run, {"forward-memory", "ranges", "uniform", "hoist", "select"});
  step(run, {"merge-branches", "select", "trim-lanes"});
  step(run, {"join-scalars"});
  if (run("narrow-loads")) run("dead-code");
}

}  // namespace

void run_schedule(ir::Module& ir, const Module& handle, const Options& options) {
  for (const std::string& name : options.disabled_passes) {
    if (find_pass(name) == nullptr)
      fail(ErrorKind::InvalidOption, "no pass is named ", printable(name));
  }
  Runner run(ir, handle, options);
  if (options.strip_debug) run("strip-debug");
  if (!options.specializations.empty() || options.freeze_specialization) run("specialize");
  if (options.discard != Discard::AsWritten) run("discard");
  if (options.exact) ir.features |= ir::Feature::ExactFloats;
  if (options.level != Level::None) {
    optimize(run);
  } else if (options.prune_unused) {
    run("dead-code");
  }
}

}  // namespace sinter::pipeline
