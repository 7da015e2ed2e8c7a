#pragma once

#include <cstdint>

namespace sinter::device {

/// SplitMix64. The standard distributions differ between libraries, and a seed must not.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}
  /// One of many independent sequences from a seed.
  Random(std::uint64_t seed, std::uint64_t index)
      : state_(Random(Random(seed).next() + index).next()) {}

  std::uint64_t next() {
    std::uint64_t bits = state_ += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
  }
  std::uint32_t below(std::uint64_t limit) { return static_cast<std::uint32_t>(next() % limit); }
  double between(double low, double high) {
    return low + (high - low) * static_cast<double>(next() >> 11) * 0x1p-53;
  }
  bool one_in(std::uint32_t count) { return below(count) == 0; }

  template <class Items>
  const auto& pick(const Items& items) {
    return items[below(items.size())];
  }
  /// Favours the first items.
  template <class Items>
  const auto& pick_early(const Items& items) {
    return items[below(below(items.size()) + 1)];
  }

 private:
  std::uint64_t state_;
};

}  // namespace sinter::device
