// Times commands by the device's own clock.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "device/context.hpp"

namespace sinter::device {

/// Serves one submission.
class Stopwatch {
 public:
  Stopwatch(const Context& context, std::uint32_t laps);

  /// Times what `record` records, which overlaps with nothing before or after it.
  void record_lap(VkCommandBuffer commands, const std::function<void()>& record);
  /// Of each lap, once the commands have run.
  std::vector<double> seconds() const;

 private:
  void record_timestamp(VkCommandBuffer commands);

  const Context& context_;
  Scope scope_;
  VkQueryPool pool_;
  std::uint32_t written_ = 0;
};

/// Between two readings of a counter that wraps round after `valid_bits`.
std::uint64_t ticks_between(std::uint64_t start, std::uint64_t end, std::uint32_t valid_bits);

}  // namespace sinter::device
