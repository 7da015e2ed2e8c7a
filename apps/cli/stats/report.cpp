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

std::string Report::ranking_figure() const {
  for (const Pipeline& pipeline : pipelines) {
    for (const auto& figure : pipeline.sides.front().figures) {
      if (figure.name.starts_with("Instruction")) return figure.name;
    }
  }
  return std::string(device::kSpirvInstructions);
}

std::vector<const Report::Pipeline*> Report::hurt() const {
  const auto growth = [figure = ranking_figure()](const Pipeline* pipeline) {
    return pipeline->sides.back().figures[figure] / pipeline->sides.front().figures[figure];
  };
  std::vector<const Pipeline*> hurt;
  for (const Pipeline& pipeline : pipelines) {
    if (growth(&pipeline) > 1) hurt.push_back(&pipeline);
  }
  std::ranges::stable_sort(hurt, std::greater(), growth);
  return hurt;
}

}  // namespace sinter::cli
