#pragma once

#include "layer/emulation/destination_set.hpp"
#include "layer/emulation/program_sets.hpp"
#include "layer/emulation/slices.hpp"
#include "layer/emulation/tape.hpp"

namespace sinter::layer {

/// Follows one command buffer, so as to bind the destination set before the draws that need it.
///
/// That may disturb sets that the program has bound. Each is bound again before a draw can use it.
class Recording {
 public:
  Recording(const Device& device, VkCommandBuffer commands,
            const VkCommandBufferAllocateInfo& info);

  VkCommandPool pool() const { return pool_; }
  /// The first failure since `begin`, which only vkEndCommandBuffer can return.
  VkResult status() const { return status_; }

  void begin(const VkCommandBufferBeginInfo& info);
  void prepare_submission() const { sets_.prepare_submission(); }
  /// Before the command buffer is freed, unless its pool goes too.
  void free_replays();

  /// These two change `info` to what the device is to get.
  void begin_render_pass(Copies& copies, VkRenderPassBeginInfo& info);
  void begin_rendering(Copies& copies, VkRenderingInfo& info);
  void next_subpass() { enter_subpass(subpass_ + 1); }
  /// Once the device has ended either.
  void end_pass();

  void bind_pipeline(VkPipeline pipeline);
  void set_blend_constants(const float* values);
  void bind_sets(VkPipelineLayout layout, std::uint32_t first,
                 std::span<const VkDescriptorSet> sets,
                 std::span<const std::uint32_t> dynamic_offsets);
  /// Takes what `ProgramSets::push` does.
  void push_set(VkPipelineLayout layout, std::uint32_t number, const auto&... descriptors) {
    const auto record = device_.objects.pipeline_layouts.find(layout);
    bound_.sets.push(record, number, descriptors...);
    note_binding(*record, number);
  }

  /// Records a command, which `Tape::add` must be able to keep.
  template <class Command, class... Arguments>
  void send(Command command, Arguments... arguments) {
    if (tape_) tape_->add(command, arguments...);
    command(commands_, arguments...);
  }
  /// For one that it cannot.
  void spoil_tape() {
    if (tape_) tape_->spoil();
  }
  template <class Command, class... Arguments>
  void draw(Command command, Arguments... arguments) {
    const bool is_ready = prepare_draw();
    if (tape_) tape_->add(command, arguments...);
    if (is_ready) command(commands_, arguments...);
  }
  void execute(std::span<const VkCommandBuffer> secondaries);

 private:
  struct Bindings {
    std::shared_ptr<const DrawNeeds> pipeline;
    ProgramSets sets;
    /// The twin that all the sets are bound for, if its destination set is up to date.
    std::shared_ptr<const Twin> twin;
    bool has_constants = false;
  };

  /// Runs what may throw `CallFailed`.
  void attempt(const std::function<void()>& action);
  void enter_subpass(std::uint32_t subpass);
  void note_binding(const Layout& layout, std::uint32_t first);

  /// Returns whether the draw may go ahead in this very command buffer.
  bool prepare_draw();
  void restore_sets(const Layout& layout, std::uint32_t end);
  void bind_again(const ProgramSet& set, VkPipelineLayout layout, std::uint32_t number);
  void bind_destinations(const DrawNeeds& needs);
  VkCommandBuffer replay(const Tape& tape);

  const Device& device_;
  VkCommandBuffer commands_;
  VkCommandPool pool_;
  bool is_secondary_;
  VkResult status_ = VK_SUCCESS;

  /// Null in dynamic rendering.
  VkRenderPass render_pass_handle_{};
  std::shared_ptr<const RenderPass> render_pass_;
  /// As the device has them.
  Framebuffer views_;
  std::uint32_t subpass_ = 0;
  SliceCopies slices_;

  BlendConstants blend_constants_{};
  Bindings bound_;
  DestinationSets sets_;

  /// Only in a secondary command buffer that was not told its attachments. If a draw needs them,
  /// this command buffer goes without that draw, and is never executed.
  std::optional<Tape> tape_;
  bool needs_replay_ = false;
  /// Those that a primary one executes in the place of such.
  std::vector<VkCommandBuffer> replays_;
};

inline Recording& recording_of(const Device& device, VkCommandBuffer commands) {
  return *device.emulation.recordings.find(commands);
}

}  // namespace sinter::layer
