#include "cli/stats/report.hpp"

#include <algorithm>

namespace sinter::cli {

std::vector<device::Change> Report::changes() const {
  device::Figures all;
  for (const Pipeline& pipeline : pipelines) {
    for (const Measured& side : pipeline.sides) all += side.figures;
  }
  std::vector<device::Change> changes;
  for (const auto& figure : all) {
    device::Change& change = changes.emplace_back(figure.name);
    for (const auto& [name, sides] : pipelines) {
      change.add(sides.front().figures, sides.back().figures);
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
