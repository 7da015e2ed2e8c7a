// Drawing into slices of a 3D image.
//
// No descriptor may name those as an input attachment. So a pass draws into a 2D image that stands
// in for them, and its area is copied there before the pass and back after it.
#pragma once

#include "layer/context.hpp"

namespace sinter::layer {

/// A 3D image whose slices can be colour attachments.
struct Volume {
  VkExtent3D extent;
  bool lists_formats;
};

/// A view of such slices, and its stand-in.
struct Slices {
  VkImage volume{};
  /// Its layers are slices.
  VkImageSubresourceRange range{};
  std::unique_ptr<Piece> memory;
  Owned<VkImage> image;
  Owned<VkImageView> view;
};

inline constexpr VkImageUsageFlags kCopyUsage =
    VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
inline constexpr VkImageUsageFlags kStandInUsage =
    kCopyUsage | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT;

/// Whether a 2D view with this usage, of an image with these flags, has a stand-in.
bool needs_stand_in(VkImageCreateFlags flags, VkImageUsageFlags usage);
std::shared_ptr<const Slices> make_stand_in(const Device& device, const Volume& volume,
                                            const VkImageViewCreateInfo& info);
/// The view's stand-in, or else the view.
VkImageView view_to_draw_in(const Device& device, VkImageView view);

/// The copies around one pass at a time.
class SliceCopies {
 public:
  SliceCopies(const Device& device, VkCommandBuffer commands)
      : device_(device), commands_(commands) {}

  /// As `view_to_draw_in`, for an attachment of the next pass and its layouts around that.
  VkImageView replace(VkImageView view, VkImageLayout before, VkImageLayout after);
  bool empty() const { return attachments_.empty(); }
  void clear() { attachments_.clear(); }

  /// Both are for outside the pass.
  void begin_pass(const VkRect2D& area, VkRenderingFlags flags);
  void end_pass();

 private:
  struct Attachment {
    std::shared_ptr<const Slices> slices;
    VkImageLayout before;
    VkImageLayout after;
    /// Layouts belong to whole levels, so only the first attachment in each changes its layout.
    bool owns_level;
  };

  void change_layout(VkImage image, std::uint32_t level, VkImageLayout from,
                     VkImageLayout to) const;
  void copy(const Slices& slices, bool is_to_volume) const;

  const Device& device_;
  VkCommandBuffer commands_;
  std::vector<Attachment> attachments_;
  VkRect2D area_{};
  bool is_suspending_ = false;
};

}  // namespace sinter::layer
