// Makes every colour attachment fit to be an input attachment as well.
//
// GENERAL stands in for the attachment layouts wherever the program names one. So a pass needs
// no transition of the layer's, and the program's barriers remain enough.

#include "layer/emulation/offer.hpp"
#include "layer/emulation/slices.hpp"

namespace sinter::layer {
namespace {

/// The usage that an image is really created with.
VkImageUsageFlags real_usage(VkImageCreateFlags flags, VkImageUsageFlags usage) {
  if (!needs_stand_in(flags, usage)) return readable_usage(usage);
  return (readable_usage(usage) | kCopyUsage) &
         ~VkImageUsageFlags{VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT};
}

/// The same, on a device that is yet to be created.
VkImageUsageFlags usage_to_query(const Instance& instance, VkPhysicalDevice physical,
                                 VkImageCreateFlags flags, VkImageUsageFlags usage) {
  const VkImageUsageFlags real = real_usage(flags, usage);
  return real != usage && will_read_destination(instance, physical) ? real : usage;
}

VkResult query_image(Instance& instance, VkPhysicalDevice physical, VkFormat format,
                     VkImageType type, VkImageTiling tiling, VkImageUsageFlags usage,
                     VkImageCreateFlags flags, VkImageFormatProperties* out) {
  return instance.next.GetPhysicalDeviceImageFormatProperties(
      physical, format, type, tiling, usage_to_query(instance, physical, flags, usage), flags, out);
}

VkResult query_image_2(Instance& instance, VkPhysicalDevice physical,
                       const VkPhysicalDeviceImageFormatInfo2* info,
                       VkImageFormatProperties2* out) {
  VkPhysicalDeviceImageFormatInfo2 sent = *info;
  sent.usage = usage_to_query(instance, physical, sent.flags, sent.usage);
  return instance.next.GetPhysicalDeviceImageFormatProperties2(physical, &sent, out);
}

void query_sparse_image(Instance& instance, VkPhysicalDevice physical, VkFormat format,
                        VkImageType type, VkSampleCountFlagBits samples, VkImageUsageFlags usage,
                        VkImageTiling tiling, std::uint32_t* count,
                        VkSparseImageFormatProperties* out) {
  instance.next.GetPhysicalDeviceSparseImageFormatProperties(
      physical, format, type, samples, usage_to_query(instance, physical, 0, usage), tiling, count,
      out);
}

void query_sparse_image_2(Instance& instance, VkPhysicalDevice physical,
                          const VkPhysicalDeviceSparseImageFormatInfo2* info, std::uint32_t* count,
                          VkSparseImageFormatProperties2* out) {
  VkPhysicalDeviceSparseImageFormatInfo2 sent = *info;
  sent.usage = usage_to_query(instance, physical, 0, sent.usage);
  instance.next.GetPhysicalDeviceSparseImageFormatProperties2(physical, &sent, count, out);
}

VkResult create_image(Device& device, VkDevice handle, const VkImageCreateInfo* info,
                      const VkAllocationCallbacks* allocator, VkImage* image) {
  VkImageCreateInfo sent = *info;
  sent.usage = real_usage(sent.flags, sent.usage);
  check(device.next.CreateImage(handle, &sent, allocator, image));
  if (needs_stand_in(info->flags, info->usage)) {
    const bool lists_formats = find_in_chain<VkImageFormatListCreateInfo>(info->pNext) != nullptr;
    device.emulation.volumes.add(*image,
                                 std::make_shared<Volume>(Volume{info->extent, lists_formats}));
  }
  return VK_SUCCESS;
}

/// For the functions that describe an image without creating it.
template <auto kNext, class Query, class... Answers>
void describe_image(Device& device, VkDevice handle, const Query* query, Answers*... answers) {
  Copies copies;
  VkImageCreateInfo& image = copies.edit(copies.edit(query).pCreateInfo);
  image.usage = real_usage(image.flags, image.usage);
  (device.next.*kNext)(handle, query, answers...);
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

Hooks image_format_hooks() {
  return {SINTER_HOOK(GetPhysicalDeviceImageFormatProperties, query_image),
          SINTER_HOOK(GetPhysicalDeviceImageFormatProperties2, query_image_2),
          SINTER_HOOK(GetPhysicalDeviceSparseImageFormatProperties, query_sparse_image),
          SINTER_HOOK(GetPhysicalDeviceSparseImageFormatProperties2, query_sparse_image_2)};
}

Hooks image_hooks() {
#define SINTER_DESCRIBE(name, ...) SINTER_HOOK(name, describe_image<&Next::name, __VA_ARGS__>)
  return {SINTER_HOOK(CreateImage, create_image),
          SINTER_DESCRIBE(GetDeviceImageMemoryRequirements, VkDeviceImageMemoryRequirements,
                          VkMemoryRequirements2),
          SINTER_DESCRIBE(GetDeviceImageSparseMemoryRequirements, VkDeviceImageMemoryRequirements,
                          std::uint32_t, VkSparseImageMemoryRequirements2),
#ifdef VK_KHR_maintenance5
          SINTER_DESCRIBE(GetDeviceImageSubresourceLayoutKHR, VkDeviceImageSubresourceInfoKHR,
                          VkSubresourceLayout2KHR),
#endif
          SINTER_FORGET(Image, emulation, volumes),
          SINTER_HOOK(CreateImageView, create_image_view),
          SINTER_FORGET(ImageView, emulation, slices),
          SINTER_HOOK(CreateSwapchainKHR, create_swapchain)};
#undef SINTER_DESCRIBE
}

}  // namespace sinter::layer
