// The layer's entry points: instances, devices, and finding their functions.

#include "layer/baking/baker.hpp"
#include "layer/context.hpp"
#include "layer/dump.hpp"
#include "layer/emulation/offer.hpp"
#include "layer/emulation/vertex_formats.hpp"

namespace sinter::layer {
namespace {

PFN_vkVoidFunction get_device_proc_addr(Device& device, VkDevice handle, const char* name) {
  const PFN_vkVoidFunction next = device.lookup(handle, name);
  const PFN_vkVoidFunction found = intercept(device.hooks, name, next);
  // Only an enabled command can be found, and none can be used before it is looked up.
  if (next != nullptr && found == next && may_affect_draws(name)) {
    device.emulation.has_unknown_commands = true;
  }
  return found;
}

void destroy_device(Device& device, VkDevice handle, const VkAllocationCallbacks* allocator) {
  const std::shared_ptr<Device> last = owners<Device>().remove(dispatch_key(handle));
  // These own Vulkan objects.
  device.objects.pipeline_layouts.clear();
  device.emulation.release();
  device.next.DestroyDevice(handle, allocator);
}

VkResult create_device(Instance& instance, VkPhysicalDevice physical,
                       const VkDeviceCreateInfo* info, const VkAllocationCallbacks* allocator,
                       VkDevice* handle) {
  const auto device = std::make_shared<Device>();
  device->instance = owner_of<Instance>(physical);
  device->physical = physical;
  device->lookup =
      take_link<VkLayerDeviceCreateInfo>(info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO)
          .pfnNextGetDeviceProcAddr;
  check(instance.settings.may_lower()
            ? create_emulating_device(*device, *info, allocator, handle)
            : instance.next.CreateDevice(physical, info, allocator, handle));
  device->handle = *handle;
  if (instance.settings.bake != Bake::Never) {
    insert_baker(*device, *info, instance.has_allocator || allocator != nullptr);
  }
  device->next = load_device_functions(device->lookup, *handle);

  device->hooks = {SINTER_HOOK(GetDeviceProcAddr, get_device_proc_addr),
                   SINTER_HOOK(DestroyDevice, destroy_device)};
  for (const auto more : {object_hooks, pipeline_hooks, shader_object_hooks}) {
    append(device->hooks, more());
  }
  if (device->emulation.lowers.reads_destination()) {
    for (const auto more :
         {image_hooks, barrier_hooks, render_pass_hooks, descriptor_hooks, command_hooks}) {
      append(device->hooks, more());
    }
  }
  owners<Device>().add(dispatch_key(*handle), device);
  return VK_SUCCESS;
}

void destroy_instance(Instance& instance, VkInstance handle,
                      const VkAllocationCallbacks* allocator) {
  const std::shared_ptr<Instance> last = owners<Instance>().remove(dispatch_key(handle));
  instance.next.DestroyInstance(handle, allocator);
}

Result<void> configure(Instance& instance) {
  Result<Settings> settings = read_settings();
  if (!settings) return settings.error();
  instance.settings = *std::move(settings);
  instance.cache.open(instance.settings.cache);
  return instance.settings.report.empty() ? Result<void>()
                                          : instance.report.open(instance.settings.report);
}

VkResult create_instance(VkInstanceCreateInfo info, const VkAllocationCallbacks* allocator,
                         VkInstance* handle) {
  const auto instance = std::make_shared<Instance>();
  if (const Result<void> configured = configure(*instance); !configured) {
    warn(configured.error().message);
    return VK_ERROR_INITIALIZATION_FAILED;
  }
  const bool emulates = instance->settings.may_lower();
  Copies copies;
  if (emulates) {
    enable_extension(copies, info, VK_KHR_GET_PHYSICAL_DEVICE_PROPERTIES_2_EXTENSION_NAME);
  }
  instance->lookup = take_link<VkLayerInstanceCreateInfo>(
                         info.pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO)
                         .pfnNextGetInstanceProcAddr;
  const auto create =
      reinterpret_cast<PFN_vkCreateInstance>(instance->lookup(nullptr, "vkCreateInstance"));
  check(create(&info, allocator, handle));
  instance->handle = *handle;
  instance->has_allocator = allocator != nullptr;
#define SINTER_LOAD(name) load_function(instance->next.name, instance->lookup, *handle, "vk" #name);
  SINTER_INSTANCE_FUNCTIONS(SINTER_LOAD)
#undef SINTER_LOAD

  instance->hooks = {SINTER_HOOK(GetDeviceProcAddr, get_device_proc_addr),
                     SINTER_HOOK(CreateDevice, create_device),
                     SINTER_HOOK(DestroyInstance, destroy_instance)};
  if (emulates) {
    for (const auto more : {offer_hooks, vertex_format_hooks, image_format_hooks}) {
      append(instance->hooks, more());
    }
  }
  owners<Instance>().add(dispatch_key(*handle), instance);
  return VK_SUCCESS;
}

VKAPI_ATTR VkResult VKAPI_CALL enter_create_instance(const VkInstanceCreateInfo* info,
                                                     const VkAllocationCallbacks* allocator,
                                                     VkInstance* handle) noexcept {
  return as_result([&] { return create_instance(*info, allocator, handle); });
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL get_instance_proc_addr(VkInstance handle,
                                                                const char* name) noexcept {
  if (std::string_view(name) == "vkCreateInstance") {
    return reinterpret_cast<PFN_vkVoidFunction>(enter_create_instance);
  }
  if (std::string_view(name) == "vkGetInstanceProcAddr") {
    return reinterpret_cast<PFN_vkVoidFunction>(get_instance_proc_addr);
  }
  const auto instance = handle != nullptr ? owner_of<Instance>(handle) : nullptr;
  return instance ? intercept(instance->hooks, name, instance->lookup(handle, name)) : nullptr;
}

}  // namespace

void Instance::record(const Job& job, const Outcome& outcome) {
  report.add(job, outcome, settings.dump.empty() ? "" : dump(job, outcome, settings));
}

Outcome Device::process(const Job& job) const {
  Outcome outcome = instance->cache.compile(job, instance->settings);
  instance->record(job, outcome);
  return outcome;
}

}  // namespace sinter::layer

// NOLINTBEGIN(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
VKAPI_ATTR VkResult VKAPI_CALL
vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface* interface) {
  using namespace sinter::layer;
  return negotiate(*interface, get_instance_proc_addr, Adapter<get_device_proc_addr>::call);
}
// NOLINTEND(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
