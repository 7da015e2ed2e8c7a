// The device that a program sees while state is lowered, and the one that is really created.
#pragma once

#include "layer/context.hpp"

namespace sinter::layer {

/// For the queries of a physical device.
Hooks offer_hooks();

/// Whether blending or logic ops will be lowered on it.
bool will_read_destination(const Instance& instance, VkPhysicalDevice physical);

/// Creates the device with what the emulation needs, and without the features that only the layer
/// has. Sets up `device.emulation`.
VkResult create_emulating_device(Device& device, VkDeviceCreateInfo info,
                                 const VkAllocationCallbacks* allocator, VkDevice* handle);

/// For the create-info of an instance or a device.
template <class Info>
void enable_extension(Copies& copies, Info& info, const char* name) {
  const std::span enabled(info.ppEnabledExtensionNames, info.enabledExtensionCount);
  if (std::ranges::count(enabled, std::string_view(name)) != 0) return;
  copies.edit(info.ppEnabledExtensionNames, info.enabledExtensionCount++, 1).back() = name;
}

}  // namespace sinter::layer
