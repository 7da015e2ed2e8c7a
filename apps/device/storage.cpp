#include "device/storage.hpp"

#include <algorithm>

#include "device/registry.hpp"

namespace sinter::device {
namespace {

VkImageType image_type(VkImageViewType view) {
  switch (view) {
    case VK_IMAGE_VIEW_TYPE_1D:
    case VK_IMAGE_VIEW_TYPE_1D_ARRAY: return VK_IMAGE_TYPE_1D;
    case VK_IMAGE_VIEW_TYPE_3D: return VK_IMAGE_TYPE_3D;
    default: return VK_IMAGE_TYPE_2D;
  }
}

VkImageAspectFlags aspect_of(VkFormat format) {
  const auto row = std::ranges::find(registry::kFormats, format, &registry::Format::format);
  return row != registry::kFormats.end() ? row->aspects
                                         : VkImageAspectFlags{VK_IMAGE_ASPECT_COLOR_BIT};
}

Unsupported missing_format(VkFormat format) {
  return Unsupported("the device cannot use VkFormat " + std::to_string(format) +
                     " as the shader needs");
}

}  // namespace

Storage::Storage(const Context& context, Scope& scope, const Resource& resource, Usage usage)
    : context_(&context) {
  if (resource.arena_offset) {
    const Arena& arena = context.arena();
    bytes_ = arena.bytes.subspan(*resource.arena_offset, resource.bytes);
    buffer_ = arena.buffer;
    mapped_buffer_ = arena.mapped_buffer;
    const std::size_t start = arena.start + *resource.arena_offset - Arena::kMargin;
    region_ = {start, start, resource.bytes + 2 * Arena::kMargin};
    return;
  }
  if (resource.bytes != 0) create_buffers(scope, resource, usage.buffer);
  if (!resource.image) return;
  const ImageShape& shape = *resource.image;
  create_image(scope, resource.format, shape, usage.image);
  const std::size_t texel_bytes = resource.bytes / shape.texels();
  const VkImageAspectFlags copied = range_.aspectMask & ~VK_IMAGE_ASPECT_STENCIL_BIT;
  VkDeviceSize offset = 0;
  for (std::uint32_t level = 0; level < shape.levels && resource.bytes != 0; ++level) {
    copies_.push_back({.bufferOffset = offset,
                       .imageSubresource = {copied, level, 0, shape.layers},
                       .imageExtent = shape.level_extent(level)});
    offset += texel_bytes * shape.level_texels(level);
  }
}

void Storage::create_buffers(Scope& scope, const Resource& resource, VkBufferUsageFlags usage) {
  const Functions& vk = context_->vk();
  VkDevice device = context_->device();
  const auto create = [&](VkBuffer& buffer, VkMemoryPropertyFlags flags) {
    buffer = context_->create<VkBufferCreateInfo>(
        scope,
        {.size = resource.bytes,
         .usage = usage | VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT});
    VkMemoryRequirements requirements;
    vk.GetBufferMemoryRequirements(device, buffer, &requirements);
    VkDeviceMemory memory = context_->allocate(
        scope, requirements, flags, (usage & VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT) != 0);
    check(vk.BindBufferMemory(device, buffer, memory, 0), "bind memory");
    return memory;
  };
  VkDeviceMemory memory = create(
      mapped_buffer_, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
  void* mapped = nullptr;
  check(vk.MapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, &mapped), "map memory");
  bytes_ = {static_cast<std::byte*>(mapped), resource.bytes};
  region_.size = resource.bytes;
  buffer_ = mapped_buffer_;
  if (context_->is_for_timing() && !resource.image)
    create(buffer_, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);

  if (resource.image || resource.format == VK_FORMAT_UNDEFINED) return;
  const VkFormatFeatureFlags needed = (usage & VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT) != 0
                                          ? VK_FORMAT_FEATURE_STORAGE_TEXEL_BUFFER_BIT
                                          : VK_FORMAT_FEATURE_UNIFORM_TEXEL_BUFFER_BIT;
  if ((context_->format_properties(resource.format).bufferFeatures & needed) == 0) {
    throw missing_format(resource.format);
  }
  texel_view_ = context_->create<VkBufferViewCreateInfo>(
      scope, {.buffer = buffer_, .format = resource.format, .range = VK_WHOLE_SIZE});
}

void Storage::create_image(Scope& scope, VkFormat format, const ImageShape& shape,
                           VkImageUsageFlags usage) {
  VkImageCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
      .imageType = image_type(shape.view),
      .format = format,
      .extent = shape.extent,
      .mipLevels = shape.levels,
      .arrayLayers = shape.layers,
      .samples = shape.samples,
      .usage = usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
  if (shape.view == VK_IMAGE_VIEW_TYPE_CUBE || shape.view == VK_IMAGE_VIEW_TYPE_CUBE_ARRAY) {
    info.flags = VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT;
  }
  if (shape.is_sparse)
    info.flags |= VK_IMAGE_CREATE_SPARSE_BINDING_BIT | VK_IMAGE_CREATE_SPARSE_RESIDENCY_BIT;
  if (!context_->supports(info)) throw missing_format(format);
  image_ = context_->create_image(scope, info);
  range_ = {aspect_of(format), 0, shape.levels, 0, shape.layers};
  image_view_ = context_->create<VkImageViewCreateInfo>(scope, {.image = image_,
                                                                .viewType = shape.view,
                                                                .format = format,
                                                                .components = shape.components,
                                                                .subresourceRange = range_});
}

void Storage::record_copy(VkCommandBuffer commands, VkBuffer from, VkBuffer to) const {
  context_->vk().CmdCopyBuffer(commands, from, to, 1, &region_);
  // Neighbours in the arena share a margin.
  context_->record_barrier(commands);
}

void Storage::record_upload(VkCommandBuffer commands) const {
  const Functions& vk = context_->vk();
  if (buffer_ != mapped_buffer_) record_copy(commands, mapped_buffer_, buffer_);
  if (image_ == VK_NULL_HANDLE) return;
  const VkImageMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                     .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                     .oldLayout = VK_IMAGE_LAYOUT_UNDEFINED,
                                     .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                     .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                     .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                     .image = image_,
                                     .subresourceRange = range_};
  vk.CmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                        VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, nullptr, 0, nullptr, 1, &barrier);
  if (copies_.empty()) return;
  vk.CmdCopyBufferToImage(commands, buffer_, image_, VK_IMAGE_LAYOUT_GENERAL, count_of(copies_),
                          copies_.data());
}

void Storage::record_download(VkCommandBuffer commands) const {
  if (buffer_ != mapped_buffer_) record_copy(commands, buffer_, mapped_buffer_);
  if (copies_.empty()) return;
  context_->vk().CmdCopyImageToBuffer(commands, image_, VK_IMAGE_LAYOUT_GENERAL, buffer_,
                                      count_of(copies_), copies_.data());
}

}  // namespace sinter::device
