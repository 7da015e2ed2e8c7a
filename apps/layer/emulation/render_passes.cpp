// Lists each subpass's colour attachments again, after its own input attachments. Every render pass
// is changed alike, so those that were compatible still are.

#include "layer/emulation/slices.hpp"

namespace sinter::layer {
namespace {

bool is_depth_or_stencil(VkFormat format) {
  return format >= VK_FORMAT_D16_UNORM && format <= VK_FORMAT_D32_SFLOAT_S8_UINT;
}

template <class Description, class Attachment>
Subpass make_readable(const Device& device, Copies& copies, Description& description,
                      std::span<Attachment> attachments) {
  if (description.pResolveAttachments != nullptr) {
    for (auto& resolve :
         copies.edit(description.pResolveAttachments, description.colorAttachmentCount)) {
      resolve.layout = readable_layout(resolve.layout);
    }
  }
  // Render passes are compatible with or without these, so must get the same indices.
  std::uint32_t& count = description.inputAttachmentCount;
  while (count != 0 && description.pInputAttachments[count - 1].attachment == VK_ATTACHMENT_UNUSED)
    --count;
  Subpass subpass;
  for (auto& color : copies.edit(description.pColorAttachments, description.colorAttachmentCount)) {
    color.layout = readable_layout(color.layout);
    const bool is_used = color.attachment != VK_ATTACHMENT_UNUSED;
    subpass.colors.push_back(
        {color.attachment, color.layout,
         is_used ? attachments[color.attachment].format : VK_FORMAT_UNDEFINED});
    // It is added even if unused, as a compatible render pass must have the same indices.
    if (count >= device.emulation.limits.maxPerStageDescriptorInputAttachments) continue;
    auto& input = copies.edit(description.pInputAttachments, count, 1).back() = color;
    if constexpr (requires { input.aspectMask; }) input.aspectMask = VK_IMAGE_ASPECT_COLOR_BIT;
    subpass.colors.back().input_index = count++;
  }
  description.flags |= VK_SUBPASS_DESCRIPTION_RASTERIZATION_ORDER_ATTACHMENT_COLOR_ACCESS_BIT_EXT;
  return subpass;
}

template <class Dependency>
void cover_reads_in(Dependency& dependency) {
  // A barrier may name all commands on a queue that has no fragment stage, but this cannot.
  if ((dependency.dstStageMask & VK_PIPELINE_STAGE_ALL_COMMANDS_BIT) != 0) {
    dependency.dstStageMask |= VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
  }
  cover_shader_reads(dependency.dstStageMask, dependency.dstAccessMask);
}

template <class Info, auto kCreate>
VkResult create_render_pass(Device& device, VkDevice handle, const Info* given,
                            const VkAllocationCallbacks* allocator, VkRenderPass* render_pass) {
  Copies copies;
  Info info = *given;
  const auto attachments = copies.edit(info.pAttachments, info.attachmentCount);
  auto record = std::make_shared<RenderPass>();
  for (auto& attachment : attachments) {
    if (!is_depth_or_stencil(attachment.format)) {
      attachment.initialLayout = readable_layout(attachment.initialLayout);
      attachment.finalLayout = readable_layout(attachment.finalLayout);
    }
    record->attachments.push_back(
        {attachment.format, attachment.initialLayout, attachment.finalLayout});
  }
  for (auto& dependency : copies.edit(info.pDependencies, info.dependencyCount)) {
    if (dependency.dstSubpass == VK_SUBPASS_EXTERNAL) continue;
    cover_reads_in(dependency);
    if constexpr (requires { dependency.pNext; }) {
      auto* wide = copies.edit_in_chain<VkMemoryBarrier2>(dependency.pNext);
      if (wide != nullptr) cover_reads_in(*wide);
    }
  }
  for (auto& subpass : copies.edit(info.pSubpasses, info.subpassCount)) {
    record->subpasses.push_back(make_readable(device, copies, subpass, attachments));
  }
  check((device.next.*kCreate)(handle, &info, allocator, render_pass));
  device.emulation.render_passes.add(*render_pass, std::move(record));
  return VK_SUCCESS;
}

/// Describes the view that the device will get in the place of the program's.
void adapt_image_info(VkFramebufferAttachmentImageInfo& image, const VkFormat& format) {
  if (!needs_stand_in(image.flags, image.usage)) {
    image.usage = readable_usage(image.usage);
    return;
  }
  image.flags = 0;
  image.usage = kStandInUsage;
  image.viewFormatCount = 1;
  image.pViewFormats = &format;
}

VkResult create_framebuffer(Device& device, VkDevice handle, const VkFramebufferCreateInfo* given,
                            const VkAllocationCallbacks* allocator, VkFramebuffer* framebuffer) {
  Copies copies;
  VkFramebufferCreateInfo info = *given;
  const auto render_pass = device.emulation.render_passes.find(info.renderPass);
  auto record = std::make_shared<Framebuffer>();
  if ((info.flags & VK_FRAMEBUFFER_CREATE_IMAGELESS_BIT) == 0) {
    for (VkImageView& view : copies.edit(info.pAttachments, info.attachmentCount)) {
      record->push_back(std::exchange(view, view_to_draw_in(device, view)));
    }
  } else if (auto* all = copies.edit_in_chain<VkFramebufferAttachmentsCreateInfo>(info.pNext)) {
    const auto images = copies.edit(all->pAttachmentImageInfos, all->attachmentImageInfoCount);
    for (std::size_t i = 0; i < std::min(images.size(), render_pass->attachments.size()); ++i) {
      adapt_image_info(images[i], render_pass->attachments[i].format);
    }
  }
  check(device.next.CreateFramebuffer(handle, &info, allocator, framebuffer));
  device.emulation.framebuffers.add(*framebuffer, std::move(record));
  return VK_SUCCESS;
}

}  // namespace

Hooks render_pass_hooks() {
  return {SINTER_HOOK(CreateRenderPass,
                      create_render_pass<VkRenderPassCreateInfo, &Next::CreateRenderPass>),
          SINTER_HOOK(CreateRenderPass2,
                      create_render_pass<VkRenderPassCreateInfo2, &Next::CreateRenderPass2>),
          SINTER_FORGET(RenderPass, emulation, render_passes),
          SINTER_HOOK(CreateFramebuffer, create_framebuffer),
          SINTER_FORGET(Framebuffer, emulation, framebuffers)};
}

}  // namespace sinter::layer
