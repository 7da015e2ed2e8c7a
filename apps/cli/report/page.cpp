#include "cli/report/page.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/files.hpp"
#include "cli/report/diagram.hpp"
#include "cli/report/diff.hpp"
#include "cli/report/html.hpp"

namespace sinter::cli {
namespace {

using Kind = DiffLine::Kind;

constexpr std::string_view kHead = R"html(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1"><title>Sinter report</title>
<style>
:root { color-scheme: light dark; --faint: #8883; --dim: #808080; }
body { font: 15px/1.45 system-ui, sans-serif; max-width: 66rem; margin: 2rem auto; padding: 0 1rem; }
h2 { margin: 2.5rem 0 .3rem; overflow-wrap: anywhere; }
.row { display: grid; grid-template-columns: 1em 10em 7em 4.5em 1fr 4.5em 1fr; gap: .7em; align-items: center;
  padding: .15em 0; border-top: 1px solid var(--faint); font-variant-numeric: tabular-nums; }
.row.head { font-weight: 600; border: 0; }
.row.idle { color: var(--dim); }
.number { text-align: right; }
summary.row { cursor: pointer; }
summary.row:hover { background: var(--faint); }
summary.row > :first-child::before { content: "\25B8"; }
[open] > summary.row > :first-child::before { content: "\25BE"; }
.bar { height: .7em; background: #4a84d6; border-radius: 2px; }
.bar.time { background: #d9922e; }
.code { font: 13px/1.4 ui-monospace, monospace; white-space: pre; overflow-x: auto; margin: .4em 0 1em;
  padding: .5em 0; border: 1px solid var(--faint); border-radius: 4px; }
.code div, .code ins, .code del { display: block; min-width: max-content; padding: 0 .6em; text-decoration: none; }
.code ins { background: #2da44e38; }
.code del { background: #e5534b38; }
.code summary { color: var(--dim); cursor: pointer; padding: 0 .6em; }
.diagram { max-width: 100%; font: 12px ui-monospace, monospace; fill: currentColor; }
.diagram .title { font: 600 14px system-ui, sans-serif; }
.diagram .free { fill: none; stroke: var(--faint); }
.diagram path { fill: none; stroke-width: 3; }
.varying rect { stroke: #0006; }
.varying text { fill: #111; }
.varying .note { fill: #555; font-size: 10px; }
</style></head><body><h1>Sinter report</h1>
)html";

/// The unchanged lines that stay in view beside a change.
constexpr std::size_t kContext = 3;

std::string lines_html(std::span<const DiffLine> lines) {
  std::string html;
  for (const DiffLine& line : lines) {
    const char* const tag = line.kind == Kind::Added     ? "ins"
                            : line.kind == Kind::Removed ? "del"
                                                         : "div";
    const char mark = line.kind == Kind::Added ? '+' : line.kind == Kind::Removed ? '-' : ' ';
    html += fmt::format("<{0}>{1} {2}</{0}>", tag, mark, escaped(line.text));
  }
  return html;
}

/// Long runs of unchanged lines are folded.
std::string diff_html(std::span<const DiffLine> lines) {
  std::string html;
  while (!lines.empty()) {
    const bool is_kept = lines.front().kind == Kind::Kept;
    const auto end = std::ranges::find_if(
        lines, [&](const DiffLine& line) { return (line.kind == Kind::Kept) != is_kept; });
    const std::span run(lines.begin(), end);
    lines = lines.subspan(run.size());
    if (!is_kept || run.size() <= 3 * kContext) {
      html += lines_html(run);
      continue;
    }
    const std::span folded = run.subspan(kContext, run.size() - 2 * kContext);
    html += fmt::format("{}<details><summary>{} unchanged lines</summary>{}</details>{}",
                        lines_html(run.first(kContext)), folded.size(), lines_html(folded),
                        lines_html(run.last(kContext)));
  }
  return html;
}

double microseconds(const History::Step& step) {
  return std::chrono::duration<double, std::micro>(step.time.value_or(std::chrono::nanoseconds()))
      .count();
}

class Section {
 public:
  explicit Section(const History& history) : history_(history) {
    for (const History::Step& step : history.steps()) {
      most_bytes_ = std::max(most_bytes_, static_cast<double>(step.bytes));
      most_time_ = std::max(most_time_, microseconds(step));
      total_time_ += microseconds(step);
    }
  }

  std::string html() const {
    const std::vector<History::Step>& steps = history_.steps();
    std::string html = fmt::format(
        "<section><h2>{}</h2><p>{} to {} bytes, with {:.0f} µs in passes. Open a step for its "
        "IR.</p>\n"
        R"(<div class="row head"><span></span><span>Step</span><span class="number">Lines</span>)"
        R"(<span class="number">Bytes</span><span></span><span class="number">µs</span></div>)",
        escaped(history_.title()), steps.front().bytes, steps.back().bytes, total_time_);
    std::string_view before;
    for (const History::Step& step : steps) {
      if (step.text.empty()) {
        html += fmt::format("<div class=\"row idle\">{}</div>\n", row(step, ""));
        continue;
      }
      const std::vector<DiffLine> lines = diff_ir(before.empty() ? step.text : before, step.text);
      const std::string count =
          before.empty()
              ? std::to_string(lines.size())
              : fmt::format("+{} −{}", std::ranges::count(lines, Kind::Added, &DiffLine::kind),
                            std::ranges::count(lines, Kind::Removed, &DiffLine::kind));
      html += fmt::format(
          "<details><summary class=\"row\">{}</summary><div class=\"code\">{}</div></details>\n",
          row(step, count), before.empty() ? lines_html(lines) : diff_html(lines));
      before = step.text;
    }
    return html + "</section>\n";
  }

 private:
  std::string row(const History::Step& step, const std::string& lines) const {
    return fmt::format(
        R"(<span></span><span>{}</span><span class="number">{}</span><span class="number">{}</span>)"
        R"(<span class="bar" style="width:{:.1f}%"></span><span class="number">{}</span>)"
        R"(<span class="bar time" style="width:{:.1f}%"></span>)",
        escaped(step.name), lines, step.bytes, 100 * static_cast<double>(step.bytes) / most_bytes_,
        step.time ? fmt::format("{:.1f}", microseconds(step)) : "",
        100 * microseconds(step) / most_time_);
  }

  const History& history_;
  double most_bytes_ = 1;
  double most_time_ = 1;
  double total_time_ = 0;
};

}  // namespace

Result<void> write_report(const std::string& path, std::span<const History> modules,
                          std::span<const LinkedInterface> interfaces) {
  if (path.empty()) return {};
  std::string html(kHead);
  for (const LinkedInterface& interface : interfaces) {
    html += fmt::format(
        "<section><h2>Varyings from the {} to the {} stage</h2><p>{} to {} "
        "Locations.</p>{}</section>\n",
        stage_name(interface.producer), stage_name(interface.consumer), interface.locations_before,
        interface.locations_after, interface.varyings.empty() ? "" : varying_diagram(interface));
  }
  for (const History& history : modules) {
    if (!history.steps().empty()) html += Section(history).html();
  }
  html += "</body></html>\n";
  return write_file(path, html);
}

}  // namespace sinter::cli
