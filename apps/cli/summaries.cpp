#include "cli/summaries.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/console.hpp"

namespace sinter::cli {
namespace {

template <class T>
double percent(T part, T whole) {
  return whole == 0 ? 0 : 100 * static_cast<double>(part) / static_cast<double>(whole);
}

double milliseconds(std::chrono::duration<double, std::milli> time) { return time.count(); }

}  // namespace

std::string size_line(std::string_view name, std::size_t before, std::size_t after) {
  const double change = before == after ? 0 : percent(after, before) - 100;
  return fmt::format("{}: {} -> {} bytes ({:+.1f}%)\n", escape_controls(name), before, after,
                     change);
}

void Timings::add(std::string_view name, std::chrono::nanoseconds time, std::size_t runs) {
  const auto step = std::find_if(steps_.begin(), steps_.end(),
                                 [&](const Step& other) { return other.name == name; });
  if (step == steps_.end()) return steps_.push_back({name, time, runs});
  step->time += time;
  step->runs += runs;
}

void Timings::add(const Timings& other) {
  for (const Step& step : other.steps_) add(step.name, step.time, step.runs);
}

std::string Timings::table() const {
  std::chrono::nanoseconds total{};
  for (const Step& step : steps_) total += step.time;
  std::string text = fmt::format("{:<24}{:>8}{:>12}{:>8}\n", "step", "runs", "ms", "share");
  for (const Step& step : steps_) {
    text += fmt::format("{:<24}{:>8}{:>12.3f}{:>7.1f}%\n", step.name, step.runs,
                        milliseconds(step.time), percent(step.time.count(), total.count()));
  }
  return text + fmt::format("{:<32}{:>12.3f}\n", "total", milliseconds(total));
}

std::string rule_table(const RuleCounts& counts) {
  std::vector<std::pair<std::string_view, std::size_t>> rows(counts.begin(), counts.end());
  std::stable_sort(rows.begin(), rows.end(),
                   [](const auto& a, const auto& b) { return a.second > b.second; });
  std::string text = fmt::format("{:<40}{:>12}\n", "rule", "fired");
  for (const auto& [name, count] : rows) text += fmt::format("{:<40}{:>12}\n", name, count);
  return text;
}

}  // namespace sinter::cli
