#include "cli/report/diagram.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "cli/fates.hpp"
#include "cli/report/html.hpp"

namespace sinter::cli {
namespace {

using Slot = std::optional<Varying::Slot>;

// In pixels.
constexpr std::size_t kCell = 84;
constexpr std::size_t kRow = 44;
constexpr std::size_t kBox = 36;
constexpr std::size_t kMargin = 28;
constexpr std::size_t kGap = 150;
constexpr std::size_t kAfter = 2 * kMargin + 4 * kCell + kGap;

/// One side: a row for each Location that is used.
class Grid {
 public:
  Grid(const LinkedInterface& interface, Slot Varying::*slot, std::size_t left) : left_(left) {
    for (const Varying& varying : interface.varyings) {
      if (varying.*slot) rows_[(varying.*slot)->location] = 0;
    }
    std::size_t row = 0;
    for (auto& [location, top] : rows_) top = kMargin + kRow * row++;
  }

  std::size_t height() const { return kMargin + kRow * rows_.size(); }
  std::size_t x(const Varying::Slot& slot) const { return left_ + kCell * slot.component; }
  std::size_t y(const Varying::Slot& slot) const { return rows_.at(slot.location); }

  std::string background(std::string_view title, bool has_labels_left) const {
    std::string svg = fmt::format(R"(<text x="{}" y="16" class="title">{}</text>)", left_, title);
    for (const auto& [location, top] : rows_) {
      svg += fmt::format(R"(<text x="{}" y="{}">{}</text>)",
                         has_labels_left ? 0 : left_ + 4 * kCell + 8, top + 22, location);
      for (std::size_t i = 0; i < 4; ++i) {
        svg += fmt::format(R"(<rect x="{}" y="{}" width="{}" height="{}" class="free"/>)",
                           left_ + kCell * i, top, kCell, kBox);
      }
    }
    return svg;
  }

  /// An inner svg, which clips a long name.
  std::string box(const Varying& varying, const Varying::Slot& slot, const std::string& fill,
                  std::string_view note) const {
    const std::string name = !varying.from          ? "(moved code)"
                             : varying.name.empty() ? "(unnamed)"
                                                    : escaped(varying.name);
    const std::size_t width =
        kCell * std::min<std::size_t>(varying.components, 4 - std::min(slot.component, 3U));
    return fmt::format(
        R"(<svg x="{0}" y="{1}" width="{2}" height="{3}" class="varying"><title>{4}: {5}</title>)"
        R"(<rect width="{2}" height="{3}" fill="{6}"/><text x="4" y="15">{4}</text>)"
        R"(<text x="4" y="30" class="note">{7}</text></svg>)",
        x(slot), y(slot), width, kBox, name, fate_name(varying.fate), fill, escaped(note));
  }

 private:
  std::size_t left_;
  std::map<std::uint32_t, std::size_t> rows_;
};

}  // namespace

std::string varying_diagram(const LinkedInterface& interface) {
  const Grid before(interface, &Varying::from, kMargin);
  const Grid after(interface, &Varying::to, kAfter);
  std::string lines;
  std::string boxes;
  std::size_t hue = 210;
  for (const Varying& varying : interface.varyings) {
    // Steps of the golden angle keep neighbours apart.
    const std::string fill =
        varying.to ? fmt::format("hsl({} 65% 82%)", (hue += 137) % 360) : "#ddd";
    if (varying.from) boxes += before.box(varying, *varying.from, fill, fate_name(varying.fate));
    if (!varying.to) continue;
    if (varying.fate != Varying::Fate::Merged) {
      boxes +=
          after.box(varying, *varying.to, fill, varying.made_flat ? "made flat" : varying.reason);
    }
    if (!varying.from) continue;
    const auto level = [](const Grid& grid, const Varying::Slot& slot) {
      return grid.y(slot) + 6 + 8 * std::size_t{slot.component};
    };
    lines += fmt::format(R"(<path d="M{0} {1}C{2} {1} {2} {4} {3} {4}" stroke="{5}"/>)",
                         kMargin + 4 * kCell, level(before, *varying.from), kAfter - kGap / 2,
                         kAfter, level(after, *varying.to), fill);
  }
  return fmt::format(
      R"(<svg class="diagram" role="img" aria-label="Varyings before and after" viewBox="0 0 {0} {1}" width="{0}">{2}{3}{4}{5}</svg>)",
      kAfter + 4 * kCell + kMargin + 8, std::max(before.height(), after.height()),
      before.background("Before", true), after.background("After", false), lines, boxes);
}

}  // namespace sinter::cli
