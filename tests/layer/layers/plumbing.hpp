// What the test layers share. Each defines the two functions below.
#pragma once

#include "layer/loader.hpp"

namespace sinter::test {

struct LayerInstance {
  PFN_vkGetInstanceProcAddr lookup = nullptr;
  layer::InstanceFunctions next;
};

struct LayerDevice {
  PFN_vkGetDeviceProcAddr lookup = nullptr;
  layer::DeviceFunctions next;
};

/// Those of the instance and of the device together.
layer::Hooks own_hooks();
bool accepts_device(const VkDeviceCreateInfo& info);

}  // namespace sinter::test
