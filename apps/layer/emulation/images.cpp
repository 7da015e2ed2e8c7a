// Makes every colour attachment fit to be an input attachment as well.
//
// GENERAL stands in for the attachment layouts wherever the program names one. So the layer adds
// no transition of its own, and the program's barriers remain enough.

#include "layer/emulation/slices.hpp"

namespace sinter::layer {
namespace {

void add_usage(VkImageCreateInfo& image) {
  image.usage = readable_usage(image.usage);
  if (!needs_stand_in(image.flags, image.usage)) return;
  image.usage |= kCopyUsage;
  image.usage &= ~VkImageUsageFlags{VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT};
}

VkResult create_image(Device& device, VkDevice handle, const VkImageCreateInfo* info,
                      const VkAllocationCallbacks* allocator, VkImage* image) {
  VkImageCreateInfo sent = *info;
  add_usage(sent);
  check(device.next.CreateImage(handle, &sent, allocator, image));
  if (needs_stand_in(info->flags, info->usage)) {
    const bool lists_formats = find_in_chain<VkImageFormatListCreateInfo>(info->pNext) != nullptr;
    device.emulation.volumes.add(*image,
                                 std::make_shared<Volume>(Volume{info->extent, lists_formats}));
  }
  return VK_SUCCESS;
}

void get_image_requirements(Device& device, VkDevice handle,
                            const VkDeviceImageMemoryRequirements* query,
                            VkMemoryRequirements2* requirements) {
  Copies copies;
  add_usage(copies.edit(copies.edit(query).pCreateInfo));
  device.next.GetDeviceImageMemoryRequirements(handle, query, requirements);
}

VkResult create_image_view(Device& device, VkDevice handle, const VkImageViewCreateInfo* info,
                           const VkAllocationCallbacks* allocator, VkImageView* view) {
  Copies copies;
  VkImageViewCreateInfo sent = *info;
  bool is_drawn_in = info->viewType != VK_IMAGE_VIEW_TYPE_3D;
  if (auto* narrowed = copies.edit_in_chain<VkImageViewUsageCreateInfo>(sent.pNext)) {
    narrowed->usage = readable_usage(narrowed->usage);
    is_drawn_in &= (narrowed->usage & VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT) != 0;
  }
  const auto volume = device.emulation.volumes.find(info->image);
  auto slices = volume && is_drawn_in ? make_stand_in(device, *volume, *info) : nullptr;
  check(device.next.CreateImageView(handle, &sent, allocator, view));
  if (slices) device.emulation.slices.add(*view, std::move(slices));
  return VK_SUCCESS;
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
          SINTER_FORGET(Image, emulation, volumes),
          SINTER_HOOK(CreateImageView, create_image_view),
          SINTER_FORGET(ImageView, emulation, slices),
          SINTER_HOOK(CreateSwapchainKHR, create_swapchain)};
}

}  // namespace sinter::layer
