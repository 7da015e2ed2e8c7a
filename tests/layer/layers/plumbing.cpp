#include "tests/layer/layers/plumbing.hpp"

namespace sinter::test {
namespace {

using namespace layer;

const Hooks& all_hooks();

PFN_vkVoidFunction get_device_proc_addr(LayerDevice& device, VkDevice handle, const char* name) {
  return intercept(all_hooks(), name, device.lookup(handle, name));
}

VkResult create_device(LayerInstance& instance, VkPhysicalDevice physical,
                       const VkDeviceCreateInfo* info, const VkAllocationCallbacks* allocator,
                       VkDevice* handle) {
  if (!accepts_device(*info)) return VK_ERROR_FEATURE_NOT_PRESENT;
  const auto device = std::make_shared<LayerDevice>();
  device->lookup =
      take_link<VkLayerDeviceCreateInfo>(info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO)
          .pfnNextGetDeviceProcAddr;
  check(instance.next.CreateDevice(physical, info, allocator, handle));
#define SINTER_LOAD(name) load_function(device->next.name, device->lookup, *handle, "vk" #name);
  SINTER_DEVICE_FUNCTIONS(SINTER_LOAD)
#undef SINTER_LOAD
  owners<LayerDevice>().add(dispatch_key(*handle), device);
  return VK_SUCCESS;
}

const Hooks& all_hooks() {
  static const Hooks& hooks = *[] {
    auto* all = new Hooks(own_hooks());
    all->push_back(SINTER_HOOK(GetDeviceProcAddr, get_device_proc_addr));
    all->push_back(SINTER_HOOK(CreateDevice, create_device));
    return all;
  }();
  return hooks;
}

VKAPI_ATTR VkResult VKAPI_CALL create_instance(const VkInstanceCreateInfo* info,
                                               const VkAllocationCallbacks* allocator,
                                               VkInstance* handle) {
  const auto instance = std::make_shared<LayerInstance>();
  instance->lookup = take_link<VkLayerInstanceCreateInfo>(
                         info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO)
                         .pfnNextGetInstanceProcAddr;
  const VkResult result = reinterpret_cast<PFN_vkCreateInstance>(
      instance->lookup(nullptr, "vkCreateInstance"))(info, allocator, handle);
  if (result != VK_SUCCESS) return result;
#define SINTER_LOAD(name) load_function(instance->next.name, instance->lookup, *handle, "vk" #name);
  SINTER_INSTANCE_FUNCTIONS(SINTER_LOAD)
#undef SINTER_LOAD
  owners<LayerInstance>().add(dispatch_key(*handle), instance);
  return VK_SUCCESS;
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL get_instance_proc_addr(VkInstance handle,
                                                                const char* name) {
  if (std::string_view(name) == "vkCreateInstance") {
    return reinterpret_cast<PFN_vkVoidFunction>(create_instance);
  }
  if (std::string_view(name) == "vkGetInstanceProcAddr") {
    return reinterpret_cast<PFN_vkVoidFunction>(get_instance_proc_addr);
  }
  const auto instance = handle != nullptr ? owner_of<LayerInstance>(handle) : nullptr;
  return instance ? intercept(all_hooks(), name, instance->lookup(handle, name)) : nullptr;
}

}  // namespace
}  // namespace sinter::test

// NOLINTBEGIN(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
VKAPI_ATTR VkResult VKAPI_CALL
vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface* interface) {
  using namespace sinter::test;
  return negotiate(*interface, get_instance_proc_addr, Adapter<get_device_proc_addr>::call);
}
// NOLINTEND(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
