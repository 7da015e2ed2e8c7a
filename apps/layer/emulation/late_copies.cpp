#include "layer/emulation/late_copies.hpp"

#include "layer/context.hpp"

namespace sinter::layer {

void WriteLog::note(std::uint32_t binding, std::uint32_t element, std::uint32_t count) {
  const std::lock_guard lock(mutex_);
  if (now_ != 0) times_[{binding, element, count}] = ++now_;
}

void LateCopy::update(const Device& device) {
  const std::lock_guard lock(log_->mutex_);
  if (log_->now_ == 0) log_->now_ = 1;
  if (time_ == log_->now_) return;
  const std::vector<VkCopyDescriptorSet> copies = time_ == 0 ? whole_ : changes();
  device.next.UpdateDescriptorSets(device.handle, 0, nullptr, count_of(copies), copies.data());
  time_ = log_->now_;
}

/// A range may go on into later bindings, as a copy then does too. Those have the same flags, so
/// none of them is the one of variable count, which alone has another number in the copy.
std::vector<VkCopyDescriptorSet> LateCopy::changes() const {
  std::vector<VkCopyDescriptorSet> copies;
  for (const auto& [range, time] : log_->times_) {
    if (time <= time_) continue;
    const auto [binding, element, count] = range;
    const auto whole = std::ranges::find(whole_, binding, &VkCopyDescriptorSet::srcBinding);
    if (whole == whole_.end()) continue;
    VkCopyDescriptorSet& copy = copies.emplace_back(*whole);
    copy.srcArrayElement = copy.dstArrayElement = element;
    copy.descriptorCount = count;
  }
  return copies;
}

}  // namespace sinter::layer
