#include "layer/emulation/recording.hpp"

namespace sinter::layer {

Recording::Recording(Device& device, VkCommandBuffer commands,
                     const VkCommandBufferAllocateInfo& info)
    : device_(device),
      commands_(commands),
      pool_(info.commandPool),
      is_secondary_(info.level == VK_COMMAND_BUFFER_LEVEL_SECONDARY),
      sets_(device) {}

void Recording::begin(const VkCommandBufferBeginInfo& info) {
  status_ = VK_SUCCESS;
  attachments_.clear();
  bound_ = {};
  made_ = {};
  sets_.recycle();
  if (!is_secondary_ || (info.flags & VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT) == 0)
    return;
  const VkCommandBufferInheritanceInfo& inherited = *info.pInheritanceInfo;
  render_pass_ = device_.emulation.render_passes.find(inherited.renderPass);
  const auto framebuffer = device_.emulation.framebuffers.find(inherited.framebuffer);
  if (!render_pass_ || !framebuffer || framebuffer->empty()) return;
  views_ = *framebuffer;
  enter_subpass(inherited.subpass);
}

void Recording::begin_render_pass(const VkRenderPassBeginInfo& info) {
  render_pass_ = device_.emulation.render_passes.find(info.renderPass);
  views_ = *device_.emulation.framebuffers.find(info.framebuffer);
  const auto* given = find_in_chain<VkRenderPassAttachmentBeginInfo>(info.pNext);
  if (views_.empty() && given != nullptr) {
    views_.assign(given->pAttachments, given->pAttachments + given->attachmentCount);
  }
  enter_subpass(0);
}

void Recording::enter_subpass(std::uint32_t subpass) {
  subpass_ = subpass;
  made_ = {};
  attachments_.clear();
  for (const Subpass::Color& color : render_pass_->at(subpass).colors) {
    const bool is_used = color.attachment < views_.size();
    attachments_.push_back({{}, is_used ? views_[color.attachment] : VkImageView{}, color.layout});
  }
}

void Recording::begin_rendering(const VkRenderingInfo& info) {
  made_ = {};
  attachments_.clear();
  for (const auto& color : std::span(info.pColorAttachments, info.colorAttachmentCount)) {
    attachments_.push_back({{}, color.imageView, color.imageLayout});
  }
}

void Recording::bind_pipeline(VkPipeline pipeline) {
  bound_.pipeline = device_.emulation.pipelines.find(pipeline);
}

void Recording::bind_sets(VkPipelineLayout layout, std::uint32_t first,
                          std::span<const VkDescriptorSet> sets,
                          std::span<const std::uint32_t> dynamic_offsets) {
  const auto record = device_.objects.pipeline_layouts.find(layout);
  // Even with the same layout, this disturbs later sets if what it replaces was not compatible.
  bound_.destinations = {};
  bound_.program_sets.resize(std::max(bound_.program_sets.size(), first + sets.size()));
  for (std::size_t i = 0; i < sets.size(); ++i) {
    ProgramSet& slot = bound_.program_sets[first + i];
    slot.set = sets[i];
    slot.layout = record->sets[first + i];
    const auto own = dynamic_offsets.first(slot.layout->count(
        {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC},
        VK_SHADER_STAGE_ALL));
    slot.dynamic_offsets.assign(own.begin(), own.end());
    dynamic_offsets = dynamic_offsets.subspan(own.size());
  }
}

void Recording::set_blend_constants(const float* values) {
  std::copy_n(values, blend_constants_.size(), blend_constants_.begin());
  made_.has_constants = false;
}

bool Recording::prepare_draw() {
  if (!bound_.pipeline || !bound_.pipeline->layout) return true;
  const DrawNeeds& needs = *bound_.pipeline;
  if (bound_.intruder && bound_.intruder != needs.layout) restore_program_sets(*needs.layout);
  if (!needs.destinations && !needs.blend_constants) return true;
  if (status_ != VK_SUCCESS) return false;
  status_ = as_result([&] {
    bind_destinations(needs);
    return VK_SUCCESS;
  });
  return status_ == VK_SUCCESS;
}

void Recording::restore_program_sets(const Layout& layout) {
  for (std::uint32_t i = 0; i < std::min(layout.sets.size(), bound_.program_sets.size()); ++i) {
    // A set of another layout is left over from earlier, and this pipeline cannot be using it.
    const ProgramSet& slot = bound_.program_sets[i];
    if (!slot.set || *slot.layout != *layout.sets[i]) continue;
    device_.next.CmdBindDescriptorSets(commands_, VK_PIPELINE_BIND_POINT_GRAPHICS,
                                       layout.extended.get(), i, 1, &slot.set,
                                       count_of(slot.dynamic_offsets), slot.dynamic_offsets.data());
  }
  // Sets beyond this layout's may still be disturbed.
  bound_.intruder = bound_.pipeline->layout;
  bound_.destinations = {};
}

void Recording::bind_destinations(const DrawNeeds& needs) {
  if (needs.destinations && attachments_.empty()) {
    warn("cannot lower blending in a secondary command buffer that does not name its attachments");
    throw CallFailed{VK_ERROR_UNKNOWN};
  }
  const Layout& layout = *needs.layout;
  if (!made_.set || made_.destination_count != layout.destination_count ||
      (needs.blend_constants && !made_.has_constants)) {
    made_ = {sets_.make(layout, attachments_, needs.blend_constants ? &blend_constants_ : nullptr),
             layout.destination_count, needs.blend_constants};
  }
  if (bound_.destinations == made_.set) return;
  device_.next.CmdBindDescriptorSets(commands_, VK_PIPELINE_BIND_POINT_GRAPHICS,
                                     layout.extended.get(), count_of(layout.sets), 1, &made_.set, 0,
                                     nullptr);
  bound_.intruder = needs.layout;
  bound_.destinations = made_.set;
}

}  // namespace sinter::layer
