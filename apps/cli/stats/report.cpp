#include "cli/stats/report.hpp"

#include <algorithm>
#include <cmath>

namespace sinter::cli {
namespace {

template <class RatioOf>
double geomean_of_timings(const Report& report, const RatioOf& ratio_of) {
  double log_sum = 0;
  double count = 0;
  for (const Report::Pipeline& pipeline : report.pipelines) {
    for (const device::Timing& timing : pipeline.timings) {
      const double log = std::log(ratio_of(timing));
      // A coarse clock may have seen no time pass.
      if (!std::isfinite(log)) continue;
      log_sum += log;
      ++count;
    }
  }
  return count == 0 ? 1 : std::exp(log_sum / count);
}

}  // namespace

double Report::time_geomean() const {
  return geomean_of_timings(*this,
                            [](const device::Timing& timing) { return timing.ratio.median; });
}

double Report::creation_geomean() const {
  return geomean_of_timings(*this, [](const device::Timing& timing) {
    return timing.creation_seconds[1] / timing.creation_seconds[0];
  });
}

std::vector<device::Change> Report::changes() const {
  device::Figures all;
  for (const Pipeline& pipeline : pipelines) {
    for (const Measured& side : pipeline.sides) all += side.figures;
  }
  std::vector<device::Change> changes;
  for (const auto& figure : all) {
    device::Change& change = changes.emplace_back(figure.name);
    for (const Pipeline& pipeline : pipelines) {
      change.add(pipeline.sides.front().figures, pipeline.sides.back().figures);
    }
  }
  return changes;
}

device::Figures Report::preamble_totals(std::size_t side) const {
  device::Figures totals;
  for (const Preamble& preamble : preambles[side]) totals += preamble.measured.figures;
  return totals;
}

device::Effect Report::Pipeline::effect() const {
  if (!timings.empty()) return device::effect_of(timings);
  return device::effect_of(sides.front().figures, sides.back().figures);
}

std::size_t Report::count(device::Effect::Kind kind) const {
  return static_cast<std::size_t>(std::ranges::count_if(
      pipelines, [&](const Pipeline& pipeline) { return pipeline.effect().kind == kind; }));
}

std::vector<const Report::Pipeline*> Report::hurt() const {
  std::vector<const Pipeline*> hurt;
  for (const Pipeline& pipeline : pipelines) {
    if (pipeline.effect().kind == device::Effect::Kind::Hurt) hurt.push_back(&pipeline);
  }
  std::ranges::stable_sort(hurt, &device::Effect::is_worse_than, &Pipeline::effect);
  return hurt;
}

}  // namespace sinter::cli
