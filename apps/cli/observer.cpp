#include "cli/observer.hpp"

#include <algorithm>

#include "cli/console.hpp"
#include "cli/files.hpp"

namespace sinter::cli {

void Observations::add(Observations other) {
  timings.add(other.timings);
  for (const auto& [rule, count] : other.rules) rules[rule] += count;
  for (History& history : other.histories) histories.push_back(std::move(history));
}

void Observations::print_tables(const SharedOptions& request) const {
  if (request.time_passes) print_to_stderr(timings.table());
  if (request.count_rules) print_to_stderr(rule_table(rules));
}

Observer::Observer(const SharedOptions& request, std::span<const std::string> inputs,
                   const std::vector<Module>& modules, Options& options, Observations& seen)
    : request_(request), inputs_(inputs), modules_(modules), seen_(seen) {
  const bool reports = !request.output.report().empty();
  for (const std::string& input : inputs) {
    if (reports) seen.histories.emplace_back(input_name(input));
  }
  if (reports || request.time_passes || !request.print_after.empty()) {
    options.after_pass = [this](const PassReport& pass, const Module& module) {
      after_pass(pass, module);
    };
  }
  if (request.count_rules)
    options.after_rule = [&seen](std::string_view rule) { ++seen.rules[rule]; };
}

void Observer::end_step(std::string_view name) {
  seen_.timings.add(name, Clock::now() - start_);
  for (std::size_t i = 0; i < std::min(modules_.size(), seen_.histories.size()); ++i) {
    seen_.histories[i].note(std::string(name), modules_[i]);
  }
  start_ = Clock::now();
}

void Observer::after_pass(const PassReport& pass, const Module& module) {
  const Clock::time_point entered = Clock::now();
  const auto index = static_cast<std::size_t>(&module - modules_.data());
  seen_.timings.add(pass.name, pass.time);
  if (!seen_.histories.empty()) seen_.histories[index].note(pass, module);
  if (std::ranges::count(request_.print_after, pass.name) != 0) {
    seen_.printed += "// " + escape_controls(input_name(inputs_[index])) + " after " +
                     std::string(pass.name) + "\n" + module.print();
  }
  start_ += pass.time + (Clock::now() - entered);
}

}  // namespace sinter::cli
