#pragma once

#include "ir/module.hpp"
#include "sinter/sinter.hpp"

namespace sinter::pipeline {

/// Whether the caller holds Values and RegionIds that must stay good.
enum class Handles { Stay, MayChange };

/// Runs the passes that `options` call for on `ir`, which `handle` holds.
void run_schedule(ir::Module& ir, const Module& handle, const Options& options,
                  Handles handles = Handles::Stay);

/// Runs the named passes alone, as a schedule would.
void run_passes(ir::Module& ir, const Module& handle, const Options& options,
                List<std::string_view> names);

/// Tells `Options::after_pass` of work that is no pass of the table.
class Stopwatch {
 public:
  explicit Stopwatch(const Options& options) : options_(options) { restart(); }

  void restart() { start_ = options_.after_pass ? Clock::now() : Clock::time_point(); }
  /// With the time since the last report, or since the start.
  void report(std::string_view name, const Module& module) {
    if (!options_.after_pass) return;
    options_.after_pass({name, Clock::now() - start_, true}, module);
    restart();
  }

 private:
  using Clock = std::chrono::steady_clock;

  const Options& options_;
  Clock::time_point start_;
};

/// As `run_passes`, for names that the user gave.
void run_named_passes(Module& module, const Options& options, List<std::string_view> names);

}  // namespace sinter::pipeline
