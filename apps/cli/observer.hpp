// --time-passes, --count-rules, --print-after and --report: watching one job of `opt` or `link`.
#pragma once

#include <chrono>
#include <span>
#include <string>
#include <vector>

#include "cli/optimizer_options.hpp"
#include "cli/report/history.hpp"
#include "cli/summaries.hpp"

namespace sinter::cli {

struct Observations {
  void add(Observations other);
  /// To stderr, as far as `request` asks for them.
  void print_tables(const SharedOptions& request) const;

  Timings timings;
  RuleCounts rules;
  /// What `--print-after` is to print.
  std::string printed;
  std::vector<History> histories;
};

class Observer {
 public:
  /// Sets the callbacks of `options`. `modules` is to get one module for each of `inputs`.
  Observer(const SharedOptions& request, std::span<const std::string> inputs,
           const std::vector<Module>& modules, Options& options, Observations& seen);
  Observer(const Observer&) = delete;
  Observer& operator=(const Observer&) = delete;

  /// Gives `name` the time since the last call that no pass took, and what changed in it.
  void end_step(std::string_view name);

 private:
  using Clock = std::chrono::steady_clock;

  void after_pass(const PassReport& pass, const Module& module);

  const SharedOptions& request_;
  std::span<const std::string> inputs_;
  const std::vector<Module>& modules_;
  Observations& seen_;
  Clock::time_point start_ = Clock::now();
};

}  // namespace sinter::cli
