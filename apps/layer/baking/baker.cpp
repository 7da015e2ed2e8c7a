#include "layer/baking/baker.hpp"

namespace sinter::layer {
namespace {

/// How the names start of commands that set or read push constants, or replace a pipeline.
constexpr std::array kCommandsToFollow = {
    "vkCmdDraw",          "vkCmdDispatch",     "vkCmdExecute",    "vkCmdPushData",
    "vkCmdPushConstants", "vkCmdBindPipeline", "vkCmdBindShaders"};
/// These change what the commands that are followed mean.
constexpr std::array kExtensionsNotFollowed = {"VK_NV_command_buffer_inheritance",
                                               "VK_NV_push_constant_bank"};

void turn_off(Baker& baker, std::string_view cause) {
  if (baker.is_off.exchange(true)) return;
  warn("SINTER_BAKE: nothing will be baked, as the program may use " + std::string(cause));
}

/// Only an enabled command can be found, and none can be used before it is looked up. So this also
/// catches those that are newer than the layer.
PFN_vkVoidFunction look_up_for_baking(Baker& baker, VkDevice handle, const char* name) {
  const PFN_vkVoidFunction next = baker.lookup(handle, name);
  const PFN_vkVoidFunction found = intercept(baker.hooks, name, next);
  const auto starts_name = [&](const char* start) {
    return std::string_view(name).starts_with(start);
  };
  if (next != nullptr && found == next && std::ranges::any_of(kCommandsToFollow, starts_name)) {
    turn_off(baker, name);
  }
  return found;
}

void remove_baker(Baker& baker, VkDevice handle, const VkAllocationCallbacks* allocator) {
  const std::shared_ptr<Baker> last = owners<Baker>().remove(dispatch_key(handle));
  baker.compiler.cancel();
  baker.compiler.finish();
  // These own Vulkan objects.
  baker.trackers.clear();
  baker.pipelines.clear();
  baker.layouts.clear();
  baker.render_passes.clear();
  baker.next.DestroyDevice(handle, allocator);
}

}  // namespace

void insert_baker(Device& device, const VkDeviceCreateInfo& info, bool has_allocator) {
  const auto baker = std::make_shared<Baker>(device);
  baker->lookup = std::exchange(device.lookup, Adapter<look_up_for_baking>::call);
  baker->next = load_device_functions(baker->lookup, device.handle);
  baker->hooks = {SINTER_HOOK(DestroyDevice, remove_baker)};
  append(baker->hooks, baker_object_hooks());
  append(baker->hooks, baker_command_hooks());
  for (const std::string_view name :
       std::span(info.ppEnabledExtensionNames, info.enabledExtensionCount)) {
    if (std::ranges::count(kExtensionsNotFollowed, name) != 0) turn_off(*baker, name);
  }
  // A variant would use them, and Vulkan allows that only during the program's own calls.
  if (has_allocator) turn_off(*baker, "allocation callbacks");
  owners<Baker>().add(dispatch_key(device.handle), baker);
}

}  // namespace sinter::layer
