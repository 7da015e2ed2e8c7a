// Times have long tails, and drift with the clock and the load. A ratio within each pair cancels
// the drift, and the bounds of the sign test assume nothing of the tails.
#include "stats/ratio.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

namespace sinter::device {
namespace {

constexpr double kDoubt = 0.01;
/// Where code happens to lie in memory can make this much difference, and repetition keeps it.
constexpr double kLeastChange = 1.02;
constexpr double kMuch = 1.05;

/// How many of `count` sorted values can be dropped from each end, and leave the median within
/// the rest: the tail of a binomial distribution.
std::size_t count_outliers(std::size_t count) {
  const auto total = static_cast<double>(count);
  double log_chance = -total * std::log(2);
  double tail = std::exp(log_chance);
  for (std::size_t dropped = 0;; ++dropped) {
    const auto below = static_cast<double>(dropped);
    log_chance += std::log((total - below) / (below + 1));
    tail += std::exp(log_chance);
    if (2 * tail > kDoubt) return dropped;
  }
}

}  // namespace

Speed Ratio::speed() const {
  if (low > kMuch) return Speed::MuchSlower;
  if (low > kLeastChange) return Speed::Slower;
  return high * kLeastChange < 1 ? Speed::Faster : Speed::WithinNoise;
}

Ratio ratio_of(std::span<const double> before, std::span<const double> after) {
  std::vector<double> ratios(before.size());
  std::ranges::transform(after, before, ratios.begin(), std::divides());
  std::ranges::sort(ratios);
  const std::size_t outliers = count_outliers(ratios.size());
  return {median_of(ratios), ratios[outliers], ratios[ratios.size() - 1 - outliers]};
}

double median_of(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

std::string_view name_of(Speed speed) {
  constexpr std::array<std::string_view, 4> kNames = {"faster", "within noise", "slower",
                                                      "over 5% slower"};
  return kNames.at(static_cast<std::size_t>(speed));
}

}  // namespace sinter::device
