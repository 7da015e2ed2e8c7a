#include "stats/figures.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "stats/size.hpp"
#include "verify/flatten.hpp"

namespace sinter::device {
namespace {

double count_locations(const Reflection& module, std::span<const reflection::Variable> variables) {
  std::set<std::uint32_t> locations;
  for (const Lane& lane : located_lanes(module, variables, Listed::All)) {
    locations.insert(lane.place().first);
  }
  return static_cast<double>(locations.size());
}

}  // namespace

void Figures::add(std::string_view name, double value) {
  const auto found = std::ranges::find(figures_, name, &Figure::name);
  if (found == figures_.end()) return figures_.push_back({std::string(name), value});
  found->value += value;
}

Figures& Figures::operator+=(const Figures& other) {
  for (const auto& [name, value] : other) add(name, value);
  return *this;
}

double Figures::operator[](std::string_view name) const {
  const auto found = std::ranges::find(figures_, name, &Figure::name);
  return found == figures_.end() ? 0 : found->value;
}

Result<Figures> spirv_figures(const Binary& binary) {
  return catch_unsupported([&] {
    const Size size = measure(binary.spirv);
    Figures figures;
    figures.add("SPIR-V bytes", static_cast<double>(size.bytes));
    figures.add(kSpirvInstructions, static_cast<double>(size.instructions));
    for (const reflection::EntryPoint& entry : binary.reflection.entry_points) {
      figures.add("Input Locations", count_locations(binary.reflection, entry.inputs));
      figures.add("Output Locations", count_locations(binary.reflection, entry.outputs));
    }
    return figures;
  });
}

Change::Change(std::string figure) : name(std::move(figure)) {}

void Change::add(const Figures& before_figures, const Figures& after_figures) {
  const double first = before_figures[name];
  const double second = after_figures[name];
  before += first;
  after += second;
  if (first != second) ++((second > first) == (name == kOccupancy) ? helped : hurt);
  if (first <= 0 || second <= 0) return;
  log_sum_ += std::log(second / first);
  ++ratios_;
}

double Change::geometric_mean() const {
  return ratios_ == 0 ? 1 : std::exp(log_sum_ / static_cast<double>(ratios_));
}

}  // namespace sinter::device
