// What a device keeps in order to move fixed-function state into shaders.
//
// A fragment shader that blends reads each colour attachment as an input attachment, in
// rasterisation order. So every colour image can be one and stays in the GENERAL layout
// (images.cpp), every subpass lists them (render_passes.cpp), every pipeline layout has a twin with
// one more set for them (destination_set.cpp), and a draw first binds that set (commands.cpp).
#pragma once

#include <array>
#include <mutex>

#include "layer/loader.hpp"
#include "layer/objects.hpp"

namespace sinter::layer {

struct Device;
class Recording;

/// In the destination set, colour attachment i is binding i, and these follow.
inline constexpr std::uint32_t kBlendConstantsBinding = state::kMaxAttachments;

struct Subpass {
  struct Color {
    /// An index into the framebuffer, or VK_ATTACHMENT_UNUSED.
    std::uint32_t attachment;
    VkImageLayout layout;
    VkFormat format;
    /// Absent if the subpass has no room for it.
    std::optional<std::uint32_t> input_index;
  };
  std::vector<Color> colors;
};
using RenderPass = std::vector<Subpass>;
/// Empty if it is imageless.
using Framebuffer = std::vector<VkImageView>;

/// Of a graphics pipeline.
struct DrawNeeds {
  std::shared_ptr<const Layout> layout;
  bool destinations = false;
  bool blend_constants = false;
};

struct Emulation {
  /// What was asked for and can run on this device: those of the next two together.
  Lowerings lowers;
  /// Those that were named, which move even where the device could do the work.
  Lowerings forces;
  /// Those whose feature the device lacks. For `blend` that is dual-source blending.
  Lowerings lacks;
  VkPhysicalDeviceLimits limits{};

  Registry<VkRenderPass, const RenderPass> render_passes;
  Registry<VkFramebuffer, const Framebuffer> framebuffers;
  Registry<VkPipeline, const DrawNeeds> pipelines;
  Registry<VkCommandBuffer, Recording> recordings;

  /// By their number of input attachments, and made when first needed.
  std::array<Owned<VkDescriptorSetLayout>, state::kMaxAttachments + 1> destination_layouts;
  std::mutex destination_layouts_mutex;

  /// Destroys the layer's own Vulkan objects.
  void release() {
    recordings.clear();
    pipelines.clear();
    destination_layouts = {};
  }
};

/// Fills in `layout.extended`.
void add_destination_set(Device& device, VkPipelineLayoutCreateInfo info, Layout& layout);

/// The layout that a colour image is really in.
VkImageLayout readable_layout(VkImageLayout layout);
VkImageUsageFlags readable_usage(VkImageUsageFlags usage);

Hooks image_hooks();
Hooks render_pass_hooks();
Hooks command_hooks();

}  // namespace sinter::layer
