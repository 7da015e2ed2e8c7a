// Wraps every pass with skipping, timing, verifying and reporting.
#pragma once

#include <chrono>
#include <string_view>
#include <vector>

#include "pipeline/module.hpp"

namespace sinter::pipeline {

/// Tells `Options::after_pass` of work, and of the time that it took.
class Stopwatch {
 public:
  explicit Stopwatch(const Options& options) : options_(options) { restart(); }

  void restart() { start_ = now(); }
  std::chrono::nanoseconds elapsed() const { return now() - start_; }
  /// With the time since the last report, or since the start.
  void report(std::string_view name, const Module& module) {
    if (!options_.after_pass) return;
    options_.after_pass({name, elapsed(), true}, module);
    restart();
  }

 private:
  using Clock = std::chrono::steady_clock;

  Clock::time_point now() const { return options_.after_pass ? Clock::now() : Clock::time_point(); }

  const Options& options_;
  Clock::time_point start_;
};

/// Each call returns whether it changed anything.
class Runner {
 public:
  Runner(Module& module, const Options& options) : Runner(ir_of(module), options) {
    watched_ = &module;
    module.handle()->avoid |= options.avoid;
  }
  /// For a module of Sinter's own, which `Options::after_pass` is not shown.
  Runner(ir::Module& ir, const Options& options);
  Runner(const Runner&) = delete;
  Runner& operator=(const Runner&) = delete;
  ~Runner() { ir_.after_rule = nullptr; }

  /// A pass of the tables in passes.hpp.
  bool operator()(std::string_view name);
  bool all(List<std::string_view> names);
  bool operator()(const CustomPass& pass);
  /// The user's passes for one place in the schedule.
  bool operator()(CustomPass::Place place);
  /// Any function of a module and of `arguments`, which needs no place in those tables.
  template <class Function, class... Arguments>
  bool operator()(std::string_view name, Function function, const Arguments&... arguments) {
    if (steps_ == options_.pass_limit || !allows({name})) return false;
    ++steps_;
    const Stopwatch watch(options_);
    const uint64_t revision = ir_.revision();
    function(ir_, arguments...);
    const bool changed = ir_.revision() != revision;
    if (is_observed_) finish({name, watch.elapsed(), changed});
    return changed;
  }

  bool allows(List<std::string_view> names) const {
    return options_.disabled_passes.empty() || !disables_any(names);
  }
  /// Removed instructions keep their place in the store. In a large module they would spread the
  /// rest beyond the caches, and swell every side table.
  void compact();
  /// Set if the caller holds no Value or RegionId, as compacting changes them.
  bool may_compact = false;
  /// Set if the module is as the schedule left it.
  bool was_optimized = false;

  ir::Module& ir() const { return ir_; }
  const Options& options() const { return options_; }

 private:
  bool disables_any(List<std::string_view> names) const;
  void listen_for_rules();
  void finish(const PassReport& report);

  ir::Module& ir_;
  const Module* watched_ = nullptr;
  const Options& options_;
  const bool is_observed_ = options_.verify_each || options_.after_pass || options_.after_rule;
  std::vector<std::string_view> fired_;
  size_t steps_ = 0;
  uint32_t compact_size_ = 0;
};

/// Fails, naming the step, if `module` is not sound.
void verify_after(std::string_view step, const ir::Module& module);

}  // namespace sinter::pipeline
