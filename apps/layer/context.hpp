// The layer's record of an instance and of a device.
#pragma once

#include "layer/cache/cache.hpp"
#include "layer/emulation/emulation.hpp"
#include "layer/loader.hpp"
#include "layer/objects.hpp"
#include "layer/report.hpp"
#include "layer/settings.hpp"

namespace sinter::layer {

struct Instance {
  VkInstance handle{};
  PFN_vkGetInstanceProcAddr lookup = nullptr;
  InstanceFunctions next;
  Hooks hooks;
  bool has_allocator = false;
  Settings settings;
  Report report;
  Cache cache;

  /// Reports and dumps a job, as the settings ask.
  void record(const Job& job, const Outcome& outcome);
};

struct Device {
  std::shared_ptr<Instance> instance;
  VkPhysicalDevice physical{};
  VkDevice handle{};
  PFN_vkGetDeviceProcAddr lookup = nullptr;
  DeviceFunctions next;
  Hooks hooks;
  Objects objects;
  Emulation emulation;

  /// Compiles a job, and records it.
  Outcome process(const Job& job) const;
};

template <class Handle, auto kPart, auto kRecords, auto kDestroy>
void forget(Device& device, VkDevice handle, Handle object,
            const VkAllocationCallbacks* allocator) {
  (device.*kPart.*kRecords).remove(object);
  (device.next.*kDestroy)(handle, object, allocator);
}

/// The hook that destroys an object, and drops its record from `device.part.records`.
#define SINTER_FORGET(name, part, records)                                                     \
  SINTER_HOOK(Destroy##name, forget<Vk##name, &Device::part, &decltype(Device::part)::records, \
                                    &DeviceFunctions::Destroy##name>)

/// Each file's hooks.
Hooks object_hooks();
Hooks pipeline_hooks();
Hooks shader_object_hooks();

/// For naming the function that a hook passes its call on to.
using Next = DeviceFunctions;

}  // namespace sinter::layer
