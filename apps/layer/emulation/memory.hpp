#pragma once

#include "layer/context.hpp"

namespace sinter::layer {

/// Vulkan promises a buffer a type that is coherent with the host, and an image a local one.
inline Owned<VkDeviceMemory> allocate_memory(const Device& device,
                                             const VkMemoryRequirements& needs,
                                             VkMemoryPropertyFlags wanted) {
  VkPhysicalDeviceMemoryProperties memory;
  device.instance->next.GetPhysicalDeviceMemoryProperties(device.physical, &memory);
  for (std::uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
    if ((needs.memoryTypeBits >> type & 1) != 0 &&
        (memory.memoryTypes[type].propertyFlags & wanted) == wanted) {
      return {device.handle, device.next.AllocateMemory, device.next.FreeMemory,
              VkMemoryAllocateInfo{kTypeOf<VkMemoryAllocateInfo>, nullptr, needs.size, type}};
    }
  }
  throw CallFailed{VK_ERROR_OUT_OF_DEVICE_MEMORY};
}

}  // namespace sinter::layer
