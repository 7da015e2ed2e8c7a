#include "layer/emulation/slices.hpp"

namespace sinter::layer {
namespace {

constexpr VkImageLayout kCopyLayout = VK_IMAGE_LAYOUT_GENERAL;

}  // namespace

bool needs_stand_in(VkImageCreateFlags flags, VkImageUsageFlags usage) {
  constexpr VkImageCreateFlags kSliced =
      VK_IMAGE_CREATE_2D_ARRAY_COMPATIBLE_BIT | VK_IMAGE_CREATE_2D_VIEW_COMPATIBLE_BIT_EXT;
  return (flags & kSliced) != 0 && (flags & VK_IMAGE_CREATE_BLOCK_TEXEL_VIEW_COMPATIBLE_BIT) == 0 &&
         (usage & VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT) != 0;
}

std::shared_ptr<const Slices> make_stand_in(const Device& device, const Volume& volume,
                                            const VkImageViewCreateInfo& info) {
  const DeviceFunctions& next = device.next;
  const auto slices = std::make_shared<Slices>();
  slices->volume = info.image;
  VkImageSubresourceRange& range = slices->range = info.subresourceRange;
  const auto at_level = [&](std::uint32_t size) {
    return std::max(size >> range.baseMipLevel, 1U);
  };
  range.layerCount =
      std::min(range.layerCount, at_level(volume.extent.depth) - range.baseArrayLayer);

  // An imageless framebuffer needs the list.
  const VkImageFormatListCreateInfo formats = {kTypeOf<VkImageFormatListCreateInfo>, nullptr, 1,
                                               &info.format};
  const VkImageCreateInfo image = {
      .sType = kTypeOf<VkImageCreateInfo>,
      .pNext = volume.lists_formats ? &formats : nullptr,
      .imageType = VK_IMAGE_TYPE_2D,
      .format = info.format,
      .extent = {at_level(volume.extent.width), at_level(volume.extent.height), 1},
      .mipLevels = 1,
      .arrayLayers = range.layerCount,
      .samples = VK_SAMPLE_COUNT_1_BIT,
      .usage = kStandInUsage};
  slices->image = {device.handle, next.CreateImage, next.DestroyImage, image};
  slices->memory = device.emulation.slabs.bind_image(device, slices->image.get());
  const VkImageViewCreateInfo view = {
      .sType = kTypeOf<VkImageViewCreateInfo>,
      .image = slices->image.get(),
      .viewType = info.viewType,
      .format = info.format,
      .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, range.layerCount}};
  slices->view = {device.handle, next.CreateImageView, next.DestroyImageView, view};
  return slices;
}

VkImageView view_to_draw_in(const Device& device, VkImageView view) {
  const auto slices = device.emulation.slices.find(view);
  return slices ? slices->view.get() : view;
}

VkImageView SliceCopies::replace(VkImageView view, VkImageLayout before, VkImageLayout after) {
  const auto slices = device_.emulation.slices.find(view);
  if (!slices) return view;
  const bool owns_level = std::ranges::none_of(attachments_, [&](const Attachment& other) {
    return other.slices->volume == slices->volume &&
           other.slices->range.baseMipLevel == slices->range.baseMipLevel;
  });
  attachments_.push_back({slices, before, after, owns_level});
  return slices->view.get();
}

void SliceCopies::begin_pass(const VkRect2D& area, VkRenderingFlags flags) {
  area_ = area;
  is_suspending_ = (flags & VK_RENDERING_SUSPENDING_BIT) != 0;
  if ((flags & VK_RENDERING_RESUMING_BIT) != 0) return;
  for (const auto& [slices, before, after, owns_level] : attachments_) {
    if (owns_level) change_layout(slices->volume, slices->range.baseMipLevel, before, kCopyLayout);
    change_layout(slices->image.get(), 0, VK_IMAGE_LAYOUT_UNDEFINED, kCopyLayout);
    if (before == VK_IMAGE_LAYOUT_UNDEFINED) continue;
    copy(*slices, /*is_to_volume=*/false);
    change_layout(slices->image.get(), 0, kCopyLayout, before);
  }
}

void SliceCopies::end_pass() {
  const std::vector<Attachment> attachments = std::exchange(attachments_, {});
  if (is_suspending_) return;
  for (const auto& [slices, before, after, owns_level] : attachments) {
    change_layout(slices->image.get(), 0, after, kCopyLayout);
    copy(*slices, /*is_to_volume=*/true);
  }
  for (const auto& [slices, before, after, owns_level] : attachments) {
    if (owns_level) change_layout(slices->volume, slices->range.baseMipLevel, kCopyLayout, after);
  }
}

/// Whatever the program's barriers do for the pass, with this they do for the copies.
void SliceCopies::change_layout(VkImage image, std::uint32_t level, VkImageLayout from,
                                VkImageLayout to) const {
  layer::change_layout(device_, commands_, image,
                       {VK_IMAGE_ASPECT_COLOR_BIT, level, 1, 0, VK_REMAINING_ARRAY_LAYERS}, from,
                       to);
}

void SliceCopies::copy(const Slices& slices, bool is_to_volume) const {
  const VkImageSubresourceRange& range = slices.range;
  VkImage from = slices.volume;
  VkImage to = slices.image.get();
  VkImageCopy region = {.srcSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, range.baseMipLevel, 0, 1},
                        .srcOffset = {area_.offset.x, area_.offset.y,
                                      static_cast<std::int32_t>(range.baseArrayLayer)},
                        .dstSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, range.layerCount},
                        .dstOffset = {area_.offset.x, area_.offset.y, 0},
                        .extent = {area_.extent.width, area_.extent.height, range.layerCount}};
  if (is_to_volume) {
    std::swap(from, to);
    std::swap(region.srcSubresource, region.dstSubresource);
    std::swap(region.srcOffset, region.dstOffset);
  }
  device_.next.CmdCopyImage(commands_, from, kCopyLayout, to, kCopyLayout, 1, &region);
}

}  // namespace sinter::layer
