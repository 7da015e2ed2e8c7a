#include "layer/emulation/recording.hpp"

#include <cstring>

namespace sinter::layer {

Recording::Recording(const Device& device, VkCommandBuffer commands,
                     const VkCommandBufferAllocateInfo& info)
    : device_(device),
      commands_(commands),
      pool_(info.commandPool),
      is_secondary_(info.level == VK_COMMAND_BUFFER_LEVEL_SECONDARY),
      slices_(device, commands),
      sets_(device) {}

void Recording::begin(const VkCommandBufferBeginInfo& info) {
  status_ = VK_SUCCESS;
  bound_ = {};
  tape_.reset();
  needs_replay_ = false;
  free_replays();
  slices_.clear();
  sets_.recycle();
  if (!is_secondary_ || (info.flags & VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT) == 0)
    return;
  const VkCommandBufferInheritanceInfo& inherited = *info.pInheritanceInfo;
  render_pass_ = device_.emulation.render_passes.find(inherited.renderPass);
  const auto framebuffer = device_.emulation.framebuffers.find(inherited.framebuffer);
  if (!render_pass_ || !framebuffer || framebuffer->empty()) {
    tape_.emplace(device_, info);
    return;
  }
  views_ = *framebuffer;
  for (VkImageView& view : views_) view = view_to_draw_in(device_, view);
  enter_subpass(inherited.subpass);
}

void Recording::attempt(const std::function<void()>& action) {
  if (status_ != VK_SUCCESS) return;
  status_ = as_result([&] {
    action();
    return VK_SUCCESS;
  });
}

void Recording::begin_render_pass(Copies& copies, VkRenderPassBeginInfo& info) {
  render_pass_handle_ = info.renderPass;
  render_pass_ = device_.emulation.render_passes.find(info.renderPass);
  views_ = *device_.emulation.framebuffers.find(info.framebuffer);
  const auto* given = find_in_chain<VkRenderPassAttachmentBeginInfo>(info.pNext);
  const bool is_imageless = views_.empty() && given != nullptr;
  if (is_imageless)
    views_.assign(given->pAttachments, given->pAttachments + given->attachmentCount);
  for (std::size_t i = 0; i < views_.size(); ++i) {
    const RenderPass::Attachment& attachment = render_pass_->attachments[i];
    views_[i] = slices_.replace(views_[i], attachment.initial_layout, attachment.final_layout);
  }
  if (is_imageless && !slices_.empty()) {
    attempt([&] {
      copies.edit_in_chain<VkRenderPassAttachmentBeginInfo>(info.pNext)->pAttachments =
          views_.data();
    });
  }
  slices_.begin_pass(info.renderArea, 0);
  enter_subpass(0);
}

void Recording::enter_subpass(std::uint32_t subpass) {
  subpass_ = subpass;
  std::vector<VkDescriptorImageInfo> attachments;
  for (const Subpass::Color& color : render_pass_->subpasses.at(subpass).colors) {
    const bool is_used = color.attachment < views_.size();
    attachments.push_back({{}, is_used ? views_[color.attachment] : VkImageView{}, color.layout});
  }
  sets_.set_attachments(std::move(attachments));
  bound_.twin = nullptr;
}

void Recording::begin_rendering(Copies& copies, VkRenderingInfo& info) {
  render_pass_handle_ = {};
  std::vector<VkDescriptorImageInfo> attachments;
  for (auto& color : copies.edit(info.pColorAttachments, info.colorAttachmentCount)) {
    color.imageLayout = readable_layout(color.imageLayout);
    color.resolveImageLayout = readable_layout(color.resolveImageLayout);
    color.imageView = slices_.replace(color.imageView, color.imageLayout, color.imageLayout);
    attachments.push_back({{}, color.imageView, color.imageLayout});
  }
  slices_.begin_pass(info.renderArea, info.flags);
  sets_.set_attachments(std::move(attachments));
  bound_.twin = nullptr;
}

void Recording::end_pass() { slices_.end_pass(); }

void Recording::bind_pipeline(VkPipeline pipeline) {
  bound_.pipeline = device_.emulation.pipelines.find(pipeline);
}

void Recording::set_blend_constants(const float* values) {
  std::memcpy(blend_constants_.data(), values, blend_constants_.size());
  bound_.has_constants = false;
}

void Recording::bind_sets(VkPipelineLayout layout, std::uint32_t first,
                          std::span<const VkDescriptorSet> sets,
                          std::span<const std::uint32_t> dynamic_offsets) {
  const auto record = device_.objects.pipeline_layouts.find(layout);
  bound_.sets.bind(record, first, sets, dynamic_offsets);
  note_binding(*record, first);
}

void Recording::note_binding(const Layout& layout, std::uint32_t first) {
  // Even with the same layout, this disturbs later sets if what it replaces was not compatible.
  bound_.twin = nullptr;
  // The tape gets the program's sets only by their being bound again, so it needs no templates.
  if (tape_) bound_.sets.disturb(layout, first);
}

bool Recording::prepare_draw() {
  if (!bound_.pipeline || !bound_.pipeline->layout) return true;
  const DrawNeeds& needs = *bound_.pipeline;
  const Layout& layout = *needs.layout;
  if (!needs.destination_set) {
    restore_sets(layout, count_of(layout.sets));
    return true;
  }
  if (bound_.twin != layout.twin || (needs.blend_constants && !bound_.has_constants)) {
    attempt([&] { bind_destinations(needs); });
  }
  return status_ == VK_SUCCESS && !tape_;
}

/// Binding one set may disturb those after it, so this goes on from the first that is lost.
void Recording::restore_sets(const Layout& layout, std::uint32_t end) {
  const std::uint32_t first = bound_.sets.first_lost(layout);
  if (first >= end) return;
  bound_.sets.disturb(layout, first);
  bound_.twin = nullptr;
  for (std::uint32_t i = first; i < end; ++i) {
    ProgramSet* const set = bound_.sets.find(layout, i);
    if (set == nullptr) continue;
    bind_again(*set, layout.object.get(), i);
    set->is_lost = false;
  }
}

/// `layout` is the bound pipeline's, so it lasts as long as the command buffer is valid.
void Recording::bind_again(const ProgramSet& set, VkPipelineLayout layout, std::uint32_t number) {
  set.bind(device_, commands_, layout, number);
  if (!tape_) return;
  tape_->add_step([=, &device = device_](VkCommandBuffer commands, DestinationSets&) {
    set.bind(device, commands, layout, number);
  });
}

void Recording::bind_destinations(const DrawNeeds& needs) {
  const Layout& layout = *needs.layout;
  const Twin& twin = *layout.twin;
  restore_sets(layout, twin.gap.set);
  bound_.sets.disturb(layout, twin.gap.set);

  Contents contents = {layout.twin};
  if (needs.blend_constants) contents.constants = blend_constants_;
  std::vector<std::uint32_t> offsets(dynamic_offset_count(twin.host));
  if (const ProgramSet* host = bound_.sets.find(layout, twin.gap.set)) {
    contents.host = host->set;
    offsets = host->dynamic_offsets;
  }
  const auto bind = [contents, offsets, &next = device_.next](VkCommandBuffer commands,
                                                              DestinationSets& sets) {
    const VkDescriptorSet set = sets.set_with(contents);
    next.CmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS,
                               contents.twin->object.get(), contents.twin->gap.set, 1, &set,
                               count_of(offsets), offsets.data());
  };
  if (tape_) {
    tape_->add_step(bind);
    needs_replay_ = true;
  } else {
    bind(commands_, sets_);
  }

  for (std::uint32_t i = twin.gap.set + 1; i < layout.sets.size(); ++i) {
    if (const ProgramSet* set = bound_.sets.find(layout, i)) bind_again(*set, twin.object.get(), i);
  }
  bound_.twin = twin.host_may_change ? nullptr : layout.twin;
  bound_.has_constants = needs.blend_constants;
}

void Recording::execute(std::span<const VkCommandBuffer> secondaries) {
  std::vector<VkCommandBuffer> sent(secondaries.begin(), secondaries.end());
  for (VkCommandBuffer& commands : sent) {
    const Recording& secondary = recording_of(device_, commands);
    sets_.include(secondary.sets_);
    if (secondary.needs_replay_) attempt([&] { commands = replay(*secondary.tape_); });
  }
  device_.next.CmdExecuteCommands(commands_, count_of(sent), sent.data());
  bound_ = {};
}

/// The program keeps other threads from this command buffer's pool, so the new one can be from it.
VkCommandBuffer Recording::replay(const Tape& tape) {
  if (!tape.is_whole() || device_.emulation.has_unknown_commands) {
    warn(
        "cannot record a secondary command buffer again: it may use an extension that the layer "
        "does not know. Let it inherit a framebuffer");
    throw CallFailed{VK_ERROR_UNKNOWN};
  }
  const VkCommandBufferAllocateInfo info = {kTypeOf<VkCommandBufferAllocateInfo>, nullptr, pool_,
                                            VK_COMMAND_BUFFER_LEVEL_SECONDARY, 1};
  VkCommandBuffer commands{};
  check(device_.next.AllocateCommandBuffers(device_.handle, &info, &commands));
  replays_.push_back(commands);
  // The loader does this for those that the program allocates.
  *reinterpret_cast<const void**>(commands) = dispatch_key(commands_);
  tape.play(commands, render_pass_handle_, sets_);
  return commands;
}

void Recording::free_replays() {
  if (replays_.empty()) return;
  device_.next.FreeCommandBuffers(device_.handle, pool_, count_of(replays_), replays_.data());
  replays_.clear();
}

}  // namespace sinter::layer
