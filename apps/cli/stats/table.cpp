// The report for people.
#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <utility>

#include "cli/console.hpp"
#include "cli/stats/report.hpp"

namespace sinter::cli {
namespace {

using Rows = std::vector<std::vector<std::string>>;

constexpr std::size_t kMostHurt = 10;

/// The first column is set to the left, and the others to the right.
std::string align(const Rows& rows) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const auto& row : rows) {
    text += fmt::format("{:<{}}", row[0], widths[0]);
    for (std::size_t i = 1; i < row.size(); ++i) text += fmt::format("  {:>{}}", row[i], widths[i]);
    text += '\n';
  }
  return text;
}

std::string number(double value) { return fmt::format("{:.15g}", value); }

std::string percent(double before, double after) {
  if (before == after) return "0";
  return before == 0 ? "new" : fmt::format("{:+.2f}%", 100 * (after / before - 1));
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string totals(const Report& report) {
  Rows rows = {{"", "total"}};
  if (report.compares()) rows = {{"", "before", "after", "change", "geomean", "helped", "hurt"}};
  for (const device::Change& change : report.changes()) {
    rows.push_back({escape_controls(change.name), number(change.before), number(change.after),
                    percent(change.before, change.after), percent(1, change.geometric_mean()),
                    std::to_string(change.helped), std::to_string(change.hurt)});
    rows.back().resize(rows.front().size());
  }
  return align(rows);
}

std::string effects(const Report& report) {
  using enum device::Effect::Kind;
  if (!report.compares()) return "";
  return fmt::format("\nOverall: {} helped, {} hurt, {} unchanged\n", report.count(Helped),
                     report.count(Hurt), report.count(Unchanged));
}

std::string most_hurt(const Report& report) {
  Rows rows = {{"Most hurt", "in", "before", "after", "change"}};
  for (const Report::Pipeline* pipeline : report.hurt()) {
    if (rows.size() > kMostHurt) break;
    const device::Effect effect = pipeline->effect();
    rows.push_back({escape_controls(pipeline->name), escape_controls(effect.figure),
                    number(effect.before), number(effect.after),
                    percent(effect.before, effect.after)});
  }
  return rows.size() == 1 ? "" : "\n" + align(rows);
}

std::string milliseconds(double seconds) {
  return fmt::format("{:.{}f}", 1e3 * seconds, seconds < 1e-2 ? 3 : 1);
}

/// One row for each program, the most slowed first.
std::string times(const Report& report) {
  std::vector<std::pair<std::string, device::Timing>> programs;
  for (const Report::Pipeline& pipeline : report.pipelines) {
    for (std::size_t i = 0; i < pipeline.timings.size(); ++i) {
      const std::string place = pipeline.timings.size() == 1 ? "" : fmt::format(" #{}", i + 1);
      programs.emplace_back(escape_controls(pipeline.name) + place, pipeline.timings[i]);
    }
  }
  std::ranges::stable_sort(programs, std::greater(), [](const auto& program) {
    return std::pair(program.second.ratio.speed(), program.second.ratio.median);
  });
  Rows runs = {{"Run, ms", "before", "after", "ratio", "spread", "verdict", "launch", "code run"}};
  Rows creations = {{"Creation, CPU ms", "before", "after", "change"}};
  for (const auto& [name, timing] : programs) {
    const device::Ratio& ratio = timing.ratio;
    runs.push_back({name, milliseconds(timing.seconds[0]), milliseconds(timing.seconds[1]),
                    fmt::format("{:.3f}", ratio.median),
                    fmt::format("{:.3f}-{:.3f}", ratio.low, ratio.high),
                    std::string(name_of(ratio.speed())),
                    fmt::format("{} {}", timing.size, name_of(timing.unit)),
                    fmt::format("{}%", timing.percent_run)});
    const auto [before, after] = timing.creation_seconds;
    creations.push_back({name, milliseconds(before), milliseconds(after), percent(before, after)});
  }
  const std::string text = "\n" + align(creations) + "\n" + align(runs);
  if (programs.size() == 1) return text;
  return text + fmt::format("\nGeomean: run {}, creation {}\n", percent(1, report.time_geomean()),
                            percent(1, report.creation_geomean()));
}

std::string preambles(const Report& report) {
  if (std::ranges::all_of(report.preambles, [](const auto& side) { return side.empty(); })) {
    return "";
  }
  Rows rows = {{"Preambles, not counted above", report.compares() ? "before" : "total"}, {"Count"}};
  if (report.compares()) rows.front().emplace_back("after");
  std::vector<device::Figures> sides;
  device::Figures all;
  for (std::size_t side = 0; side < report.preambles.size(); ++side) {
    rows.back().push_back(std::to_string(report.preambles[side].size()));
    all += sides.emplace_back(report.preamble_totals(side));
  }
  for (const auto& [name, sum] : all) {
    if (sum == 0) continue;
    rows.push_back({escape_controls(name)});
    for (const device::Figures& side : sides) rows.back().push_back(number(side[name]));
  }
  return "\n" + align(rows);
}

}  // namespace

std::string to_table(const Report& report) {
  std::string text = counted(report.pipelines.size(), "pipeline");
  if (!report.left_out.empty()) text += fmt::format(" ({} left out)", report.left_out.size());
  if (!report.device.empty()) text += " on " + escape_controls(report.device);
  text += '\n';
  if (!report.pipelines.empty()) {
    text += '\n' + totals(report);
    text +=
        report.is_timed() ? times(report) + effects(report) : effects(report) + most_hurt(report);
  }
  return text + preambles(report);
}

}  // namespace sinter::cli
