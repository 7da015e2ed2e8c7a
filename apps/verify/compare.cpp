// Vulkan lets a compiler reassociate, fuse and fold float arithmetic, so results may differ by
// rounding, and a shader can magnify that without bound: a step, a hash, a triangle's edge. No
// fixed tolerance both allows this and catches real faults. So a value past the fixed tolerance is
// only a suspect. Both sides run again on inputs that are moved by a few roundings, and BEFORE with
// its own rounding biased up and down. A difference is real if it outlasts all that, and dwarfs the
// movement that it causes in BEFORE. Nor may it follow a result that the float contract leaves
// open, or a derivative that is undefined.
#include "verify/compare.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "verify/text.hpp"

namespace sinter::device {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr std::uint32_t kNudges = 12;
/// Errors that all go one way cancel in a quotient, so each two operations also go opposite ways.
constexpr std::array<std::uint32_t, 8> kRoundings = {
    0xffffffff, 0, 0x55555555, 0xaaaaaaaa, 0x33333333, 0xf0f0f0f0, 0x00ff00ff, 0xffff0000};
/// How many times BEFORE's own movement a real difference must exceed.
constexpr double kMargin = 4;
/// Extra runs of BEFORE that must agree before a difference is reported, as races are shy.
constexpr int kConfirmations = 4;
/// A run passes only if at most one written value in this many was excused a visible difference.
constexpr std::size_t kValuesPerExcuse = 20;
/// If one in this many was, a few variations cannot be trusted to have explained all the others.
constexpr std::size_t kValuesPerChaos = 4;
/// Nor if there are this many excuses for each value that is left: some escape by chance.
constexpr std::size_t kExcusesPerStray = 8;
constexpr double kVisible = 1.0 / 256;

/// One number of one resource.
struct Site {
  ResourceId resource;
  std::size_t element;
  const Field* field;
};

double tolerance(const Field& field, double magnitude, Precision precision) {
  if (field.tolerance) return field.tolerance->relative * magnitude + field.tolerance->absolute;
  if (field.is_integer() || precision == Precision::Exact) return 0;
  if (field.encoding != Encoding::Float) {
    const int value_bits = field.encoding == Encoding::Snorm ? field.bits - 1 : field.bits;
    return 1.001 / (std::ldexp(1, value_bits) - 1);
  }
  if (field.bits < 16) return 0x1p-5 * magnitude + 0x1p-14;
  if (field.bits == 16 || precision == Precision::Half) return 0x1p-7 * magnitude + 0x1p-10;
  return 0x1p-13 * magnitude + 0x1p-17;
}

struct Range {
  double low = kInfinity;
  double high = -kInfinity;

  void add(double value) {
    if (std::isnan(value)) return;
    low = std::min(low, value);
    high = std::max(high, value);
  }
};

struct Suspect {
  Site site;
  Range before;
  Range after;
  /// Whether some variation made the two sides agree.
  bool agreed = false;

  bool is_excused() const {
    if (agreed) return true;
    const double movement = before.high - before.low;
    if (site.field->is_integer()) return movement != 0;
    if (after.low > after.high) return false;  // Always NaN.
    return std::max(after.low - before.high, before.low - after.high) <= kMargin * movement;
  }
};

class Comparison {
 public:
  Comparison(const Plan& plan, Precision precision, const Execute& execute, Depth depth)
      : plan_(plan), precision_(precision), execute_(execute), depth_(depth) {}

  RunResult run(const Inputs& initial) {
    before_ = execute_(Side::Before, {});
    after_ = execute_(Side::After, {});
    const std::size_t written = count_written(initial);
    const std::vector<Site> sites = differences(before_, after_);
    if (!sites.empty()) {
      if (auto change = find_instability()) return finish(Finding::Unstable, std::move(*change));
    }
    std::vector<Suspect> real = rule_out_rounding(sites);
    if (!real.empty() && depth_ == Depth::Quick) return finish(Finding::Different);
    const std::size_t visible = count_visible(after_, sites);
    const std::size_t excused = visible - std::min(visible, real.size());
    if (!real.empty()) {
      const bool chaotic = std::max(excused, sensitive_) > kExcusesPerStray * real.size() ||
                           (written != 0 && excused * kValuesPerChaos > written);
      if (chaotic) return finish(Finding::IllConditioned);
      rule_out_specials(real);
      rule_out_derivatives(real);
      return real.empty() ? finish(Finding::IllConditioned) : confirm(real.front().site);
    }
    if (written == 0) return finish(Finding::Empty);
    const auto is_integer = [](const Site& site) { return site.field->is_integer(); };
    const bool passes =
        std::ranges::none_of(sites, is_integer) && visible * kValuesPerExcuse <= written;
    return finish(passes ? Finding::Same : Finding::IllConditioned);
  }

 private:
  RunResult finish(Finding finding, std::string detail = {}) {
    return {finding, std::move(detail), std::move(before_), std::move(after_)};
  }

  RunResult confirm(const Site& site) {
    for (int i = 0; i < kConfirmations; ++i) {
      if (auto change = find_instability()) return finish(Finding::Unstable, std::move(*change));
    }
    return finish(Finding::Different, concat(locate(site), ": ", text(before_, site), " before, ",
                                             text(after_, site), " after"));
  }

  std::span<const std::byte> element(const Outputs& outputs, const Site& site) const {
    const std::size_t stride = plan_.contents[site.resource].stride;
    return std::span(outputs[site.resource]).subspan(site.element * stride, stride);
  }
  double number(const Outputs& outputs, const Site& site) const {
    return load(element(outputs, site), *site.field);
  }
  std::string text(const Outputs& outputs, const Site& site) const {
    return to_text(element(outputs, site), *site.field);
  }
  bool agree_at(const Outputs& first, const Outputs& second, const Site& site) const {
    return agree(*site.field, element(first, site), element(second, site), precision_);
  }
  /// Agreement goes only one way where a value is not finite.
  bool alike_at(const Outputs& one, const Outputs& other, const Site& site) const {
    return agree_at(one, other, site) && agree_at(other, one, site);
  }

  /// Visits, in order, the numbers whose bits differ.
  template <class Visit>
  void for_each_change(const Outputs& first, const Outputs& second, const Visit& visit) const {
    for (ResourceId id = 0; id < plan_.contents.size(); ++id) {
      if (!plan_.layout.resources[id].read_back || first[id] == second[id]) continue;
      for (std::size_t index = 0; index < plan_.contents[id].count; ++index) {
        for (const Field& field : plan_.contents[id].fields) {
          const Site site{id, index, &field};
          if (load_bits(element(first, site), field) != load_bits(element(second, site), field)) {
            visit(site);
          }
        }
      }
    }
  }

  std::vector<Site> differences(const Outputs& first, const Outputs& second) const {
    std::vector<Site> sites;
    for_each_change(first, second, [&](const Site& site) {
      if (!agree_at(first, second, site)) sites.push_back(site);
    });
    return sites;
  }

  std::size_t count_written(const Inputs& initial) const {
    std::size_t count = 0;
    for_each_change(initial.resources, before_, [&](const Site& site) {
      if (plan_.contents[site.resource].role == Role::Depth && !plan_.depth_is_result) return;
      if (precision_ == Precision::Exact || std::isfinite(number(before_, site))) ++count;
    });
    return count;
  }

  std::size_t count_visible(const Outputs& other, const std::vector<Site>& sites) const {
    return static_cast<std::size_t>(std::ranges::count_if(sites, [&](const Site& site) {
      const double value = number(before_, site);
      return !(std::abs(number(other, site) - value) <= kVisible * std::max(1.0, std::abs(value)));
    }));
  }

  std::optional<std::string> find_instability() const {
    const Outputs again = execute_(Side::Before, {});
    const std::vector<Site> sites = differences(before_, again);
    if (sites.empty()) return std::nullopt;
    return concat(locate(sites.front()), ": ", text(before_, sites.front()), ", then ",
                  text(again, sites.front()));
  }

  std::vector<Suspect> rule_out_rounding(const std::vector<Site>& sites) {
    std::vector<Suspect> suspects;
    suspects.reserve(sites.size());
    for (const Site& site : sites) suspects.push_back({site});
    const auto observe = [&](const Outputs& before, const Outputs& after) {
      for (Suspect& suspect : suspects) {
        suspect.before.add(number(before, suspect.site));
        suspect.after.add(number(after, suspect.site));
        suspect.agreed = agree_at(before, after, suspect.site);
      }
      std::erase_if(suspects, [](const Suspect& suspect) { return suspect.is_excused(); });
    };
    if (precision_ != Precision::Exact) {
      observe(before_, after_);
      for (std::uint32_t nudge = 1; nudge <= kNudges && !suspects.empty(); ++nudge) {
        const Outputs before = execute_(Side::Before, {nudge});
        observe(before, execute_(Side::After, {nudge}));
      }
      // Last, as these cost a compilation.
      for (const std::uint32_t rounding : kRoundings) {
        if (suspects.empty() || depth_ == Depth::Quick) break;
        const Outputs rounded = execute_(Side::Before, {0, Arithmetic::Rounded, rounding});
        observe(rounded, after_);
        sensitive_ = std::max(sensitive_, count_visible(rounded, differences(before_, rounded)));
      }
    }
    return suspects;
  }

  void rule_out_specials(std::vector<Suspect>& suspects) const {
    if (precision_ == Precision::Exact) return;
    const Outputs tainted = execute_(Side::Before, {.arithmetic = Arithmetic::Tainting});
    // The NaN may show only as a change: a normalised channel cannot hold it, and a triangle with
    // it in a position is not drawn.
    std::erase_if(suspects, [&](const Suspect& suspect) {
      return !alike_at(before_, tainted, suspect.site);
    });
  }

  /// A value is excused only if it depends on a derivative that BEFORE leaves undefined, and the
  /// sides agree once both have the same one. So a fault beside it still shows.
  void rule_out_derivatives(std::vector<Suspect>& suspects) const {
    if (suspects.empty() || !plan_.layout.graphics) return;
    const auto fixed = [&](Side side, std::uint32_t derivative) {
      return execute_(side, {0, Arithmetic::FixedDerivatives, derivative});
    };
    const Outputs before = fixed(Side::Before, 1);
    // The other levels of an image, of which any two may hold the same colour.
    const std::array others = {fixed(Side::Before, 0), fixed(Side::Before, 2)};
    std::optional<Outputs> after;
    std::erase_if(suspects, [&](const Suspect& suspect) {
      const auto is_alike = [&](const Outputs& other) {
        return alike_at(before, other, suspect.site);
      };
      if (std::ranges::all_of(others, is_alike)) return false;
      if (!after) after = fixed(Side::After, 1);
      return agree_at(before, *after, suspect.site);
    });
  }

  std::string locate(const Site& site) const {
    const Contents& contents = plan_.contents[site.resource];
    const std::string& name = contents.names[site.field->name];
    const std::string suffix = name.empty() ? "" : " (" + name + ")";
    if (contents.role == Role::Buffer) {
      return concat(contents.label, ", word ", site.field->first_bit / 32, suffix);
    }
    const auto& image = plan_.layout.resources[site.resource].image;
    if (!image) {
      const char* unit = contents.role == Role::Captured ? "vertex" : "texel";
      return concat(contents.label, ", ", unit, " ", site.element, suffix);
    }
    const std::size_t row = site.element / image->extent.width;
    const bool layered = contents.count > std::size_t{image->extent.width} * image->extent.height;
    return concat(contents.label, ", pixel (", site.element % image->extent.width, ", ",
                  row % image->extent.height,
                  layered ? concat(", ", row / image->extent.height) : "", ")", suffix);
  }

  const Plan& plan_;
  Precision precision_;
  const Execute& execute_;
  Depth depth_;
  Outputs before_;
  Outputs after_;
  /// How many values change visibly when BEFORE rounds differently.
  std::size_t sensitive_ = 0;
};

}  // namespace

bool agree(const Field& field, std::span<const std::byte> before, std::span<const std::byte> after,
           Precision precision) {
  if (load_bits(before, field) == load_bits(after, field)) return true;
  if (field.is_integer()) return false;
  const double first = load(before, field);
  const double second = load(after, field);
  if (precision == Precision::Exact && !field.tolerance) {
    return std::isnan(first) && std::isnan(second);
  }
  // The float contract: a NaN may become anything, and an infinity anything but a NaN.
  if (!std::isfinite(first)) return std::isnan(first) || !std::isnan(second) || field.tolerance;
  return std::abs(first - second) <= tolerance(field, std::abs(first), precision);
}

RunResult compare_run(const Plan& plan, const Inputs& initial, Precision precision,
                      const Execute& execute, Depth depth) {
  return Comparison(plan, precision, execute, depth).run(initial);
}

}  // namespace sinter::device
