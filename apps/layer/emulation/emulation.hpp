// What a device keeps in order to move fixed-function state into shaders.
//
// A fragment shader that blends reads each colour attachment as an input attachment, in
// rasterisation order. So every colour image can be one and stays in the GENERAL layout
// (images.cpp), every subpass lists them (render_passes.cpp), every pipeline layout has a twin with
// descriptors for them (destination_layout.hpp), and a draw first binds those (recording.hpp).
//
// Pipelines that are not lowered share all of that but the twin. They need no flag and no barrier:
// the pipeline that reads in order waits for every earlier write to the pixel, whoever made it.
#pragma once

#include <atomic>
#include <unordered_map>

#include "layer/emulation/late_copies.hpp"
#include "layer/emulation/memory.hpp"
#include "layer/loader.hpp"
#include "layer/objects.hpp"

namespace sinter::layer {

struct Device;
class Recording;
struct Slices;
struct Volume;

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

struct RenderPass {
  struct Attachment {
    VkFormat format;
    VkImageLayout initial_layout;
    VkImageLayout final_layout;
  };
  std::vector<Attachment> attachments;
  std::vector<Subpass> subpasses;
};

/// Empty if it is imageless.
using Framebuffer = std::vector<VkImageView>;

/// Of a graphics pipeline.
struct DrawNeeds {
  std::shared_ptr<const Layout> layout;
  /// Whether it was made with that layout's twin.
  bool destination_set = false;
  bool blend_constants = false;
};

/// What it takes to copy a set of the program's.
struct SetOrigin {
  /// Only if its pool is for updates after binding.
  std::shared_ptr<WriteLog> log;
  std::uint32_t variable_count = 0;
};

/// The program lets one thread at a time use a pool.
struct DescriptorPool {
  struct Set {
    /// The program may destroy this once it has written the set, but a copy still needs it.
    std::shared_ptr<const Owned<VkDescriptorSetLayout>> layout;
    bool is_unusual;
  };
  bool is_after_bind = false;
  std::unordered_map<VkDescriptorSet, Set> sets;
};

using UpdateTemplate = std::vector<VkDescriptorUpdateTemplateEntry>;

struct Emulation {
  /// What was asked for and can run on this device: those of the next two together.
  Lowerings lowers;
  /// Those that were named, which move even where the device could do the work.
  Lowerings forces;
  /// Those whose feature the device lacks. For `blend` that is dual-source blending.
  Lowerings lacks;
  /// The device's own.
  VkPhysicalDeviceLimits limits{};
  VkPhysicalDeviceDescriptorIndexingProperties indexing_limits{};
  /// Set once the program has looked up a command that a `Tape` would miss.
  std::atomic<bool> has_unknown_commands = false;
  mutable Slabs slabs;

  Registry<VkRenderPass, const RenderPass> render_passes;
  Registry<VkFramebuffer, const Framebuffer> framebuffers;
  Registry<VkPipeline, const DrawNeeds> pipelines;
  Registry<VkCommandBuffer, Recording> recordings;
  Registry<VkImage, const Volume> volumes;
  Registry<VkImageView, const Slices> slices;
  Registry<VkDescriptorSetLayout, const Owned<VkDescriptorSetLayout>> set_layouts;
  Registry<VkDescriptorPool, DescriptorPool> descriptor_pools;
  /// Only those whose origin is not the default.
  Registry<VkDescriptorSet, const SetOrigin> unusual_sets;
  /// All but those that push for something other than drawing.
  Registry<VkDescriptorUpdateTemplate, const UpdateTemplate> templates;

  /// Destroys the layer's own Vulkan objects.
  void release() {
    recordings.clear();
    pipelines.clear();
    slices.clear();
    descriptor_pools.clear();
    set_layouts.clear();
  }
};

/// The layout that a colour image is really in.
VkImageLayout readable_layout(VkImageLayout layout);
VkImageUsageFlags readable_usage(VkImageUsageFlags usage);
/// A transition of the layer's own, which orders all that is before it with all that is after.
void change_layout(const Device& device, VkCommandBuffer commands, VkImage image,
                   const VkImageSubresourceRange& range, VkImageLayout from, VkImageLayout to);

/// Makes what the device's blending waits for hold for a fragment shader's reads too.
template <class Flags>
void cover_shader_reads(Flags& stages, Flags& access) {
  constexpr Flags kStages =
      VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT | VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT;
  constexpr Flags kAccess =
      VK_ACCESS_COLOR_ATTACHMENT_READ_BIT | VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT;
  if ((stages & kStages) == 0 && (access & kAccess) == 0) return;
  stages |= VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT;
  access |= VK_ACCESS_INPUT_ATTACHMENT_READ_BIT;
}

/// For a semaphore, which waits with every kind of access.
template <class Flags>
void cover_shader_reads(Flags& stages) {
  Flags access = 0;
  cover_shader_reads(stages, access);
}

/// Whether a function of this name is one that `command_hooks` would have to follow.
bool may_affect_draws(std::string_view name);

/// For the queries of a physical device.
Hooks image_format_hooks();

Hooks image_hooks();
Hooks barrier_hooks();
Hooks render_pass_hooks();
Hooks descriptor_hooks();
/// These go last, as they have a plain hook for commands that the others treat.
Hooks command_hooks();

}  // namespace sinter::layer
