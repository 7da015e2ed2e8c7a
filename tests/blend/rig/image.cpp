#include "tests/blend/rig/image.hpp"

#include <algorithm>
#include <bit>

#include "device/registry.hpp"
#include "tests/support/spirv.hpp"

namespace sinter::test::blend {
namespace {

constexpr VkImageSubresourceRange kWhole = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};

constexpr const char* kMover = R"(
layout(binding = 0, FORMAT) uniform uimage2DMS image;
layout(binding = 1) buffer Staging { uvec4 texels[]; };
layout(push_constant) uniform Push { bool is_upload; };
void main() {
  uvec3 id = gl_WorkGroupID, size = gl_NumWorkGroups;
  uint i = (id.y * size.x + id.x) * size.z + id.z;
  if (is_upload) imageStore(image, ivec2(id.xy), int(id.z), texels[i]);
  else texels[i] = imageLoad(image, ivec2(id.xy), int(id.z));
})";

Bindings bind_mover(const device::Context& context, device::Scope& scope, VkImageView view,
                    VkBuffer buffer) {
  const std::array bindings = {Binding{0, 0, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, view},
                               Binding{0, 1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, {}, buffer}};
  return {context, scope, VK_SHADER_STAGE_COMPUTE_BIT, bindings};
}

}  // namespace

VkPipeline Movers::for_size(std::uint32_t bytes) {
  VkPipeline& pipeline = pipelines_[bytes];
  if (pipeline != VK_NULL_HANDLE) return pipeline;
  std::string qualifier(device::registry::plain_format(bytes).image_format_name);
  qualifier.front() = 'r';  // As GLSL spells it.
  const std::string glsl = "#version 460\n#define FORMAT " + qualifier + kMover;
  const VkComputePipelineCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                .module = context_.create_module(scope_, compile_glsl(glsl, "comp", "vulkan1.1")),
                .pName = "main"},
      .layout = bind_mover(context_, scope_, {}, {}).layout()};
  return pipeline = context_.compile(scope_, info);
}

Image::Image(const device::Context& context, device::Scope& scope, Movers& movers, VkFormat format,
             const Format& layout, Shape shape, VkImageUsageFlags usage)
    : context_(&context),
      layout_(&layout),
      shape_(shape),
      stride_(shape.samples == 1 ? layout.bytes : sizeof(Texel)),
      staging_(context, scope, {.bytes = stride_ * shape.size()},
               {.buffer = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT}) {
  VkImageCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
      .imageType = VK_IMAGE_TYPE_2D,
      .format = format,
      .extent = {shape.width, shape.height, 1},
      .mipLevels = 1,
      .arrayLayers = 1,
      .samples = static_cast<VkSampleCountFlagBits>(shape.samples),
      .usage = usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
  if (shape.samples > 1) {
    info.flags = VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT;
    info.format = device::registry::plain_format(layout.bytes).format;
    info.usage = usage | VK_IMAGE_USAGE_STORAGE_BIT;
  }
  image_ = context.create_image(scope, info);
  view_ = create_view(scope, format, usage);
  if (shape.samples == 1) return;
  mover_ = movers.for_size(layout.bytes);
  mover_bindings_ =
      bind_mover(context, scope, create_view(scope, info.format, VK_IMAGE_USAGE_STORAGE_BIT),
                 staging_.buffer());
}

bool Image::can_multisample(std::uint32_t bytes) { return std::has_single_bit(bytes); }

VkImageView Image::create_view(device::Scope& scope, VkFormat format,
                               VkImageUsageFlags usage) const {
  const VkImageViewUsageCreateInfo only{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_USAGE_CREATE_INFO,
                                        .usage = usage};
  return context_->create<VkImageViewCreateInfo>(scope, {.pNext = &only,
                                                         .image = image_,
                                                         .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                                         .format = format,
                                                         .subresourceRange = kWhole});
}

void Image::set(const Texels& texels) const {
  std::ranges::fill(staging_.bytes(), std::byte{});
  for (std::size_t i = 0; i < shape_.size(); ++i) {
    layout_->pack(texels.at(i), staging_.bytes().subspan(i * stride_));
  }
}

Texels Image::get() const {
  Texels texels(shape_.size());
  for (std::size_t i = 0; i < texels.size(); ++i) {
    texels[i] = layout_->unpack(staging_.bytes().subspan(i * stride_));
  }
  return texels;
}

void Image::record_upload(VkCommandBuffer commands) const {
  const VkImageMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                     .dstAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                     .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                     .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                     .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                     .image = image_,
                                     .subresourceRange = kWhole};
  context_->vk().CmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                                    VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, nullptr, 0, nullptr,
                                    1, &barrier);
  record_move(commands, true);
}

void Image::record_download(VkCommandBuffer commands) const { record_move(commands, false); }

void Image::record_move(VkCommandBuffer commands, bool is_upload) const {
  const device::Functions& vk = context_->vk();
  const VkBufferImageCopy copy{.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                               .imageExtent = {shape_.width, shape_.height, 1}};
  if (mover_bindings_) {
    const std::array<VkBool32, 1> push = {is_upload};
    vk.CmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, mover_);
    mover_bindings_->record(commands, VK_PIPELINE_BIND_POINT_COMPUTE,
                            std::as_bytes(std::span(push)));
    vk.CmdDispatch(commands, shape_.width, shape_.height, shape_.samples);
  } else if (is_upload) {
    vk.CmdCopyBufferToImage(commands, staging_.buffer(), image_, VK_IMAGE_LAYOUT_GENERAL, 1, &copy);
  } else {
    vk.CmdCopyImageToBuffer(commands, image_, VK_IMAGE_LAYOUT_GENERAL, staging_.buffer(), 1, &copy);
  }
}

}  // namespace sinter::test::blend
