// The image that a `Program` draws in, and its passes.
#include <algorithm>

#include "tests/layer/program.hpp"

namespace sinter::test {
namespace {

constexpr VkClearValue kClear = {{{0.2F, 0.4F, 0.6F, 1.0F}}};
constexpr VkImageLayout kDrawing = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
constexpr VkImageSubresourceRange kWholeImage = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};

/// It waits for everything before it.
void change_layout(VkCommandBuffer commands, VkImage image, VkImageLayout from, VkImageLayout to,
                   VkPipelineStageFlags stages = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                   VkAccessFlags access = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT) {
  const VkImageMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                        .dstAccessMask = access,
                                        .oldLayout = from,
                                        .newLayout = to,
                                        .image = image,
                                        .subresourceRange = kWholeImage};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, stages, 0, 0, nullptr, 0,
                       nullptr, 1, &barrier);
}

}  // namespace

void Program::create_target(Target target) {
  target_ = target;
  const VkImageFormatListCreateInfo formats = {VK_STRUCTURE_TYPE_IMAGE_FORMAT_LIST_CREATE_INFO,
                                               nullptr, 1, &kFormat};
  const VkImageCreateInfo image = {
      .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
      .pNext = target.is_imageless ? &formats : nullptr,
      .flags = target.is_slice ? VkImageCreateFlags{VK_IMAGE_CREATE_2D_ARRAY_COMPATIBLE_BIT} : 0,
      .imageType = target.is_slice ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D,
      .format = kFormat,
      .extent = {kSize, kSize, target.is_slice ? 3U : 1U},
      .mipLevels = 1,
      .arrayLayers = 1,
      .samples = VK_SAMPLE_COUNT_1_BIT,
      .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
               VK_IMAGE_USAGE_TRANSFER_DST_BIT};
  image_ = make(vkCreateImage, vkDestroyImage, image);
  VkMemoryRequirements requirements;
  vkGetImageMemoryRequirements(device_, image_, &requirements);
  check(vkBindImageMemory(device_, image_, allocate(requirements), 0));
  first_row_ = buffer(std::vector<float>(kSize));
  static constexpr VkImageViewUsageCreateInfo kUsage = {
      VK_STRUCTURE_TYPE_IMAGE_VIEW_USAGE_CREATE_INFO, nullptr, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT};
  view_ = make(vkCreateImageView, vkDestroyImageView,
               {VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                &kUsage,
                0,
                image_,
                VK_IMAGE_VIEW_TYPE_2D,
                kFormat,
                {},
                {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, target.is_slice ? 1U : 0U, 1}});

  const VkAttachmentReference color = {0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
  VkAttachmentDescription attachment = {.format = kFormat,
                                        .samples = VK_SAMPLE_COUNT_1_BIT,
                                        .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                        .initialLayout = color.layout,
                                        .finalLayout = color.layout};
  const VkSubpassDescription subpass = {.colorAttachmentCount = 1, .pColorAttachments = &color};
  const VkRenderPassCreateInfo pass = {VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                       nullptr,
                                       0,
                                       1,
                                       &attachment,
                                       1,
                                       &subpass,
                                       1,
                                       &kDependency};
  render_pass_ = make(vkCreateRenderPass, vkDestroyRenderPass, pass);
  attachment.loadOp = VK_ATTACHMENT_LOAD_OP_LOAD;
  loading_pass_ = make(vkCreateRenderPass, vkDestroyRenderPass, pass);

  const VkFramebufferAttachmentImageInfo described = {
      VK_STRUCTURE_TYPE_FRAMEBUFFER_ATTACHMENT_IMAGE_INFO,
      nullptr,
      image.flags,
      kUsage.usage,
      kSize,
      kSize,
      1,
      1,
      &kFormat};
  const VkFramebufferAttachmentsCreateInfo images = {
      VK_STRUCTURE_TYPE_FRAMEBUFFER_ATTACHMENTS_CREATE_INFO, nullptr, 1, &described};
  VkFramebufferCreateInfo framebuffer = {VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                         nullptr,
                                         0,
                                         render_pass_,
                                         1,
                                         &view_,
                                         kSize,
                                         kSize,
                                         1};
  if (target.is_imageless) {
    framebuffer.pNext = &images;
    framebuffer.flags = VK_FRAMEBUFFER_CREATE_IMAGELESS_BIT;
  }
  framebuffer_ = make(vkCreateFramebuffer, vkDestroyFramebuffer, framebuffer);
}

std::vector<Pixel> Program::render(const Record& record) {
  submit([&](VkCommandBuffer commands) {
    change_layout(commands, image_, VK_IMAGE_LAYOUT_UNDEFINED, kDrawing);
    record(commands);
    change_layout(commands, image_, kDrawing, VK_IMAGE_LAYOUT_GENERAL);
    const VkBufferImageCopy copy = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                    .imageOffset = {0, 0, target_.is_slice ? 1 : 0},
                                    .imageExtent = {kSize, 1, 1}};
    vkCmdCopyImageToBuffer(commands, image_, VK_IMAGE_LAYOUT_GENERAL, first_row_.handle, 1, &copy);
  });
  std::vector<Pixel> row(kSize);
  for (std::size_t x = 0; x < kSize; ++x) {
    std::copy_n(reinterpret_cast<const std::uint8_t*>(first_row_.values + x), 4, row[x].begin());
  }
  return row;
}

void Program::begin_pass(VkCommandBuffer commands, VkRenderPass pass, VkSubpassContents contents) {
  const VkRenderPassAttachmentBeginInfo views = {
      VK_STRUCTURE_TYPE_RENDER_PASS_ATTACHMENT_BEGIN_INFO, nullptr, 1, &view_};
  const VkRenderPassBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                       .pNext = target_.is_imageless ? &views : nullptr,
                                       .renderPass = pass,
                                       .framebuffer = framebuffer_,
                                       .renderArea = kArea,
                                       .clearValueCount = 1,
                                       .pClearValues = &kClear};
  vkCmdBeginRenderPass(commands, &begin, contents);
}

void Program::clear_and_begin_again(VkCommandBuffer commands, const VkClearColorValue& color) {
  change_layout(commands, image_, kDrawing, VK_IMAGE_LAYOUT_GENERAL);
  vkCmdClearColorImage(commands, image_, VK_IMAGE_LAYOUT_GENERAL, &color, 1, &kWholeImage);
  // No more than the device's own blending needs.
  change_layout(commands, image_, VK_IMAGE_LAYOUT_GENERAL, kDrawing,
                VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
                VK_ACCESS_COLOR_ATTACHMENT_READ_BIT | VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT);
  begin_pass(commands, loading_pass_, VK_SUBPASS_CONTENTS_INLINE);
}

std::vector<Pixel> Program::draw(const Record& record, VkSubpassContents contents,
                                 const Record& before_pass) {
  return render([&](VkCommandBuffer commands) {
    if (before_pass) before_pass(commands);
    begin_pass(commands, render_pass_, contents);
    record(commands);
    vkCmdEndRenderPass(commands);
  });
}

std::vector<Pixel> Program::draw_dynamically(const Record& record, VkRenderingFlags flags) {
  return render([&](VkCommandBuffer commands) {
    const VkRenderingAttachmentInfo color = {
        .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
        .imageView = view_,
        .imageLayout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
        .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
        .clearValue = kClear};
    const VkRenderingInfo info = {
        VK_STRUCTURE_TYPE_RENDERING_INFO, nullptr, flags, kArea, 1, 0, 1, &color};
    reinterpret_cast<PFN_vkCmdBeginRendering>(
        vkGetDeviceProcAddr(device_, "vkCmdBeginRenderingKHR"))(commands, &info);
    record(commands);
    reinterpret_cast<PFN_vkCmdEndRendering>(vkGetDeviceProcAddr(device_, "vkCmdEndRenderingKHR"))(
        commands);
  });
}

std::vector<Pixel> Program::draw(VkPipeline pipeline) {
  return draw([&](VkCommandBuffer commands) { draw_with(commands, pipeline); });
}

}  // namespace sinter::test
