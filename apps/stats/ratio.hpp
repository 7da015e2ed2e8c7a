// How two sets of times compare, and how sure that is.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace sinter::device {

enum class Speed : std::uint8_t { Faster, WithinNoise, Slower, MuchSlower };

/// Of AFTER's time to BEFORE's.
struct Ratio {
  double median = 1;
  /// The true median lies between these, with a confidence of 99%.
  double low = 1;
  double high = 1;

  Speed speed() const;
};

/// With fewer, even the smallest and the largest ratio do not give that confidence.
inline constexpr std::size_t kLeastPairs = 8;

/// The times at one index were taken together.
Ratio ratio_of(std::span<const double> before, std::span<const double> after);
double median_of(std::vector<double> values);

std::string_view name_of(Speed speed);

}  // namespace sinter::device
