// The device's copy of one resource, and the way its bytes get in and out.
#pragma once

#include <span>

#include "device/context.hpp"
#include "device/layout.hpp"

namespace sinter::device {

struct Usage {
  VkBufferUsageFlags buffer = 0;
  VkImageUsageFlags image = 0;
};

/// A buffer lives in host-visible memory. An image is staged through such a buffer, and is always
/// in the general layout. For timing a buffer is staged too, or a GPU would reach it over the bus.
class Storage {
 public:
  Storage(const Context& context, Scope& scope, const Resource& resource, Usage usage);

  VkBuffer buffer() const { return buffer_; }
  VkBuffer mapped_buffer() const { return mapped_buffer_; }
  VkBufferView texel_view() const { return texel_view_; }
  VkImageView image_view() const { return image_view_; }
  /// Of the mapped buffer.
  std::span<std::byte> bytes() const { return bytes_; }

  void record_upload(VkCommandBuffer commands) const;
  void record_download(VkCommandBuffer commands) const;

 private:
  void create_buffers(Scope& scope, const Resource& resource, VkBufferUsageFlags usage);
  void create_image(Scope& scope, VkFormat format, const ImageShape& shape,
                    VkImageUsageFlags usage);
  void record_copy(VkCommandBuffer commands, VkBuffer from, VkBuffer to) const;

  const Context* context_;
  VkBuffer buffer_{};
  VkBuffer mapped_buffer_{};
  /// The part of those that is this resource's.
  VkBufferCopy region_{};
  VkBufferView texel_view_{};
  std::span<std::byte> bytes_;
  VkImage image_{};
  VkImageView image_view_{};
  VkImageSubresourceRange range_{};
  std::vector<VkBufferImageCopy> copies_;
};

}  // namespace sinter::device
