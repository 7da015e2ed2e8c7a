// The descriptors and varyings that the layer keeps back, so that what it offers works within the
// limits that the program is given. No limit goes below what Vulkan promises, except the sum of a
// stage's resources: hardly any program comes near it, and some devices have none to spare.
#pragma once

#include "layer/settings.hpp"
#include "layer/vulkan.hpp"

namespace sinter::layer {

/// Whether a device can spare any descriptors.
bool can_spare_descriptors(const VkPhysicalDeviceLimits& limits);

class Reserve {
 public:
  /// As in `Emulation`.
  Reserve(const VkPhysicalDeviceLimits& own, const Lowerings& lacks, const Lowerings& forces);

  void take_from(VkPhysicalDeviceLimits& limits) const;
  /// The limits on sets that are updated after binding.
  void take_from_chain(VkPhysicalDeviceProperties2& properties) const;

 private:
  std::uint32_t color_attachments_;
  std::uint32_t input_attachments_ = 0;
  std::uint32_t uniform_buffers_ = 0;
  std::uint32_t resources_ = 0;
  /// Of varyings.
  std::uint32_t components_ = 0;
};

}  // namespace sinter::layer
