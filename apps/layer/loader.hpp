// What any layer needs in order to take its place in the loader's chain.
#pragma once

#include <algorithm>
#include <new>
#include <string>
#include <string_view>
#include <type_traits>

#include "layer/registry.hpp"
#include "layer/vulkan.hpp"

// After the core header, which it would otherwise include with prototypes.
#include <vulkan/vk_layer.h>

namespace sinter::layer {

// The next layer's functions. Those of a disabled extension are null.
#define SINTER_DECLARE(name) PFN_vk##name name = nullptr;
struct InstanceFunctions {
  SINTER_INSTANCE_FUNCTIONS(SINTER_DECLARE)
};
struct DeviceFunctions {
  SINTER_DEVICE_FUNCTIONS(SINTER_DECLARE)
};
#undef SINTER_DECLARE

/// An instance shares its key with its physical devices, and a device with its command buffers.
inline const void* dispatch_key(const void* handle) {
  return *static_cast<const void* const*>(handle);
}

/// The layer's instances or devices. Never destroyed: a program may exit while its threads work.
template <class Owner>
Registry<const void*, Owner>& owners() {
  static auto& registry = *new Registry<const void*, Owner>;
  return registry;
}

template <class Owner>
std::shared_ptr<Owner> owner_of(const void* handle) {
  return owners<Owner>().find(dispatch_key(handle));
}

/// Returns the way to the next layer, and moves the chain on to that layer's own link.
template <class LoaderInfo>
auto take_link(const void* chain, VkStructureType type) {
  const auto* info = find_in_chain<LoaderInfo>(chain, type);
  while (info->function != VK_LAYER_LINK_INFO) info = find_in_chain<LoaderInfo>(info->pNext, type);
  const auto link = *info->u.pLayerInfo;
  const_cast<LoaderInfo*>(info)->u.pLayerInfo = link.pNext;
  return link;
}

/// Looks a function up in the next layer, by its extension's name if that is enabled.
template <class Function, class Lookup, class Handle>
void load_function(Function& function, Lookup lookup, Handle handle, const std::string& name) {
  for (const char* suffix : {"KHR", "AMD", ""}) {
    function = reinterpret_cast<Function>(lookup(handle, (name + suffix).c_str()));
    if (function != nullptr) return;
  }
}

inline DeviceFunctions load_device_functions(PFN_vkGetDeviceProcAddr lookup, VkDevice device) {
  DeviceFunctions functions;
#define SINTER_LOAD(name) load_function(functions.name, lookup, device, "vk" #name);
  SINTER_DEVICE_FUNCTIONS(SINTER_LOAD)
#undef SINTER_LOAD
  return functions;
}

/// Keeps exceptions from reaching the program, in a call that can say that it failed.
template <class Body>
VkResult as_result(Body body) {
  try {
    return body();
  } catch (const CallFailed& failure) {
    return failure.result;
  } catch (const std::bad_alloc&) {
    return VK_ERROR_OUT_OF_HOST_MEMORY;
  }
}

/// Makes a Vulkan function of one that also takes the owner of its first handle.
template <auto kBody>
struct Adapter;
template <class Return, class Owner, class Handle, class... Arguments,
          Return (*kBody)(Owner&, Handle, Arguments...)>
struct Adapter<kBody> {
  static VKAPI_ATTR Return VKAPI_CALL call(Handle handle, Arguments... arguments) noexcept {
    const auto run = [&] { return kBody(*owner_of<Owner>(handle), handle, arguments...); };
    if constexpr (std::is_void_v<Return>) {
      // Destroying a null instance or device is allowed.
      if (handle != nullptr) run();
    } else if constexpr (std::is_same_v<Return, VkResult>) {
      return as_result(run);
    } else {
      return run();
    }
  }
};

/// One of the layer's functions, which stands in for the next layer's.
struct Hook {
  std::string_view name;
  PFN_vkVoidFunction function;
};
using Hooks = std::vector<Hook>;

inline void append(Hooks& hooks, const Hooks& more) {
  hooks.insert(hooks.end(), more.begin(), more.end());
}

#define SINTER_HOOK(name, ...)                                               \
  sinter::layer::Hook {                                                      \
    "vk" #name, reinterpret_cast<PFN_vkVoidFunction>(                        \
                    PFN_vk##name{sinter::layer::Adapter<__VA_ARGS__>::call}) \
  }

/// The hook for `name` or the core function that it is an alias of, if `next` exists.
inline PFN_vkVoidFunction intercept(const Hooks& hooks, std::string_view name,
                                    PFN_vkVoidFunction next) {
  const bool may_be_alias = name.ends_with("KHR") || name.ends_with("AMD");
  const std::string_view core = name.substr(0, name.size() - (may_be_alias ? 3 : 0));
  const auto found = std::ranges::find_if(
      hooks, [&](const Hook& hook) { return hook.name == name || hook.name == core; });
  return next != nullptr && found != hooks.end() ? found->function : next;
}

/// The body of vkNegotiateLoaderLayerInterfaceVersion.
inline VkResult negotiate(VkNegotiateLayerInterface& interface, PFN_vkGetInstanceProcAddr instance,
                          PFN_vkGetDeviceProcAddr device) {
  constexpr std::uint32_t kVersion = 2;
  if (interface.loaderLayerInterfaceVersion < kVersion) return VK_ERROR_INITIALIZATION_FAILED;
  interface.loaderLayerInterfaceVersion = kVersion;
  interface.pfnGetInstanceProcAddr = instance;
  interface.pfnGetDeviceProcAddr = device;
  interface.pfnGetPhysicalDeviceProcAddr = nullptr;
  return VK_SUCCESS;
}

}  // namespace sinter::layer
