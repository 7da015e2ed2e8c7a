#pragma once

#include "layer/emulation/destination_set.hpp"

namespace sinter::layer {

/// Follows one command buffer, so as to bind the destination set before the draws that need it.
///
/// That set takes the number after the pipeline's own, and so may disturb sets that the program has
/// bound for a later pipeline. They are bound again when the pipeline layout next changes.
class Recording {
 public:
  Recording(Device& device, VkCommandBuffer commands, const VkCommandBufferAllocateInfo& info);

  VkCommandPool pool() const { return pool_; }
  /// The first failure since `begin`, which only vkEndCommandBuffer can return.
  VkResult status() const { return status_; }

  void begin(const VkCommandBufferBeginInfo& info);
  void begin_render_pass(const VkRenderPassBeginInfo& info);
  void next_subpass() { enter_subpass(subpass_ + 1); }
  void begin_rendering(const VkRenderingInfo& info);

  void bind_pipeline(VkPipeline pipeline);
  void bind_sets(VkPipelineLayout layout, std::uint32_t first,
                 std::span<const VkDescriptorSet> sets,
                 std::span<const std::uint32_t> dynamic_offsets);
  void set_blend_constants(const float* values);
  /// As after secondary command buffers.
  void forget_bindings() { bound_ = {}; }

  /// Returns whether the draw may go ahead.
  bool prepare_draw();

 private:
  struct ProgramSet {
    VkDescriptorSet set{};
    std::shared_ptr<const SetLayout> layout;
    std::vector<std::uint32_t> dynamic_offsets;
  };
  struct Bindings {
    std::shared_ptr<const DrawNeeds> pipeline;
    std::vector<ProgramSet> program_sets;
    /// The layout that the layer last bound sets with, and its own set if that is surely still
    /// bound.
    std::shared_ptr<const Layout> intruder;
    VkDescriptorSet destinations{};
  };
  /// The last set made, while the attachments and the constants in it are current.
  struct Made {
    VkDescriptorSet set{};
    std::uint32_t destination_count = 0;
    bool has_constants = false;
  };

  void enter_subpass(std::uint32_t subpass);
  void restore_program_sets(const Layout& layout);
  void bind_destinations(const DrawNeeds& needs);

  Device& device_;
  VkCommandBuffer commands_;
  VkCommandPool pool_;
  bool is_secondary_;
  VkResult status_ = VK_SUCCESS;

  std::shared_ptr<const RenderPass> render_pass_;
  Framebuffer views_;
  std::uint32_t subpass_ = 0;
  /// Empty in a secondary command buffer that was not told its framebuffer.
  std::vector<VkDescriptorImageInfo> attachments_;
  BlendConstants blend_constants_{};

  Bindings bound_;
  Made made_;
  DestinationSets sets_;
};

}  // namespace sinter::layer
