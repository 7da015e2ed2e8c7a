// Makes every colour attachment fit to be an input attachment as well.
//
// GENERAL stands in for the attachment layouts wherever the program names one. So the layer adds
// no transition of its own, and the program's barriers remain enough.

#include "layer/context.hpp"

namespace sinter::layer {
namespace {

VkResult create_image(Device& device, VkDevice handle, const VkImageCreateInfo* info,
                      const VkAllocationCallbacks* allocator, VkImage* image) {
  VkImageCreateInfo sent = *info;
  sent.usage = readable_usage(sent.usage);
  return device.next.CreateImage(handle, &sent, allocator, image);
}

void get_image_requirements(Device& device, VkDevice handle,
                            const VkDeviceImageMemoryRequirements* query,
                            VkMemoryRequirements2* requirements) {
  Copies copies;
  VkImageCreateInfo& image = copies.edit(copies.edit(query).pCreateInfo);
  image.usage = readable_usage(image.usage);
  device.next.GetDeviceImageMemoryRequirements(handle, query, requirements);
}

VkResult create_image_view(Device& device, VkDevice handle, const VkImageViewCreateInfo* info,
                           const VkAllocationCallbacks* allocator, VkImageView* view) {
  Copies copies;
  VkImageViewCreateInfo sent = *info;
  if (auto* narrowed = copies.edit_in_chain<VkImageViewUsageCreateInfo>(sent.pNext)) {
    narrowed->usage = readable_usage(narrowed->usage);
  }
  return device.next.CreateImageView(handle, &sent, allocator, view);
}

VkResult create_swapchain(Device& device, VkDevice handle, const VkSwapchainCreateInfoKHR* info,
                          const VkAllocationCallbacks* allocator, VkSwapchainKHR* swapchain) {
  VkSwapchainCreateInfoKHR sent = *info;
  sent.imageUsage = readable_usage(sent.imageUsage);
  VkSurfaceCapabilitiesKHR surface;
  check(device.instance->next.GetPhysicalDeviceSurfaceCapabilitiesKHR(device.physical,
                                                                      info->surface, &surface));
  if ((sent.imageUsage & ~info->imageUsage & ~surface.supportedUsageFlags) != 0) {
    warn("cannot lower blending: the window's images cannot be input attachments");
    return VK_ERROR_INITIALIZATION_FAILED;
  }
  return device.next.CreateSwapchainKHR(handle, &sent, allocator, swapchain);
}

template <class Barrier>
void keep_readable(Copies& copies, const Barrier*& barriers, std::uint32_t count) {
  for (Barrier& barrier : copies.edit(barriers, count)) {
    if ((barrier.subresourceRange.aspectMask & VK_IMAGE_ASPECT_COLOR_BIT) == 0) continue;
    barrier.oldLayout = readable_layout(barrier.oldLayout);
    barrier.newLayout = readable_layout(barrier.newLayout);
  }
}

void keep_all_readable(Copies& copies, const VkDependencyInfo*& infos, std::uint32_t count) {
  for (VkDependencyInfo& info : copies.edit(infos, count)) {
    keep_readable(copies, info.pImageMemoryBarriers, info.imageMemoryBarrierCount);
  }
}

void pipeline_barrier(Device& device, VkCommandBuffer commands, VkPipelineStageFlags source,
                      VkPipelineStageFlags destination, VkDependencyFlags flags,
                      std::uint32_t global_count, const VkMemoryBarrier* globals,
                      std::uint32_t buffer_count, const VkBufferMemoryBarrier* buffers,
                      std::uint32_t image_count, const VkImageMemoryBarrier* images) {
  Copies copies;
  keep_readable(copies, images, image_count);
  device.next.CmdPipelineBarrier(commands, source, destination, flags, global_count, globals,
                                 buffer_count, buffers, image_count, images);
}

void wait_events(Device& device, VkCommandBuffer commands, std::uint32_t event_count,
                 const VkEvent* events, VkPipelineStageFlags source,
                 VkPipelineStageFlags destination, std::uint32_t global_count,
                 const VkMemoryBarrier* globals, std::uint32_t buffer_count,
                 const VkBufferMemoryBarrier* buffers, std::uint32_t image_count,
                 const VkImageMemoryBarrier* images) {
  Copies copies;
  keep_readable(copies, images, image_count);
  device.next.CmdWaitEvents(commands, event_count, events, source, destination, global_count,
                            globals, buffer_count, buffers, image_count, images);
}

void pipeline_barrier2(Device& device, VkCommandBuffer commands, const VkDependencyInfo* info) {
  Copies copies;
  keep_all_readable(copies, info, 1);
  device.next.CmdPipelineBarrier2(commands, info);
}

void set_event2(Device& device, VkCommandBuffer commands, VkEvent event,
                const VkDependencyInfo* info) {
  Copies copies;
  keep_all_readable(copies, info, 1);
  device.next.CmdSetEvent2(commands, event, info);
}

void wait_events2(Device& device, VkCommandBuffer commands, std::uint32_t count,
                  const VkEvent* events, const VkDependencyInfo* infos) {
  Copies copies;
  keep_all_readable(copies, infos, count);
  device.next.CmdWaitEvents2(commands, count, events, infos);
}

}  // namespace

VkImageLayout readable_layout(VkImageLayout layout) {
  const bool is_write_only = layout == VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL ||
                             layout == VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL;
  return is_write_only ? VK_IMAGE_LAYOUT_GENERAL : layout;
}

VkImageUsageFlags readable_usage(VkImageUsageFlags usage) {
  const bool is_color = (usage & VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT) != 0;
  return is_color ? usage | VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT : usage;
}

Hooks image_hooks() {
  return {SINTER_HOOK(CreateImage, create_image),
          SINTER_HOOK(GetDeviceImageMemoryRequirements, get_image_requirements),
          SINTER_HOOK(CreateImageView, create_image_view),
          SINTER_HOOK(CreateSwapchainKHR, create_swapchain),
          SINTER_HOOK(CmdPipelineBarrier, pipeline_barrier),
          SINTER_HOOK(CmdPipelineBarrier2, pipeline_barrier2),
          SINTER_HOOK(CmdSetEvent2, set_event2),
          SINTER_HOOK(CmdWaitEvents, wait_events),
          SINTER_HOOK(CmdWaitEvents2, wait_events2)};
}

}  // namespace sinter::layer
