#include "device/stopwatch.hpp"

#include <algorithm>
#include <span>

namespace sinter::device {

Stopwatch::Stopwatch(const Context& context, std::uint32_t laps)
    : context_(context),
      pool_(context.create<VkQueryPoolCreateInfo>(
          scope_, {.queryType = VK_QUERY_TYPE_TIMESTAMP, .queryCount = 2 * laps})) {}

void Stopwatch::record_lap(VkCommandBuffer commands, const std::function<void()>& record) {
  context_.vk().CmdResetQueryPool(commands, pool_, written_, 2);
  context_.record_barrier(commands);
  record_timestamp(commands);
  record();
  record_timestamp(commands);
}

// A timestamp waits for earlier commands, but only a barrier makes later ones wait for it.
void Stopwatch::record_timestamp(VkCommandBuffer commands) {
  context_.vk().CmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool_,
                                  written_++);
  context_.record_barrier(commands);
}

std::vector<double> Stopwatch::seconds() const {
  std::vector<std::uint64_t> stamps(written_);
  check(context_.vk().GetQueryPoolResults(
            context_.device(), pool_, 0, written_, std::span(stamps).size_bytes(), stamps.data(),
            sizeof(std::uint64_t), VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
        "read the device's clock");
  const double tick = 1e-9 * context_.properties().limits.timestampPeriod;
  std::vector<double> laps;
  for (std::size_t i = 0; i < stamps.size(); i += 2) {
    const std::uint64_t ticks = ticks_between(stamps[i], stamps[i + 1], context_.timestamp_bits());
    // Never zero, so that any two have a ratio.
    laps.push_back(tick * static_cast<double>(std::max<std::uint64_t>(ticks, 1)));
  }
  return laps;
}

std::uint64_t ticks_between(std::uint64_t start, std::uint64_t end, std::uint32_t valid_bits) {
  return (end - start) & ~std::uint64_t{0} >> (64 - valid_bits);
}

}  // namespace sinter::device
