#include "device/graphics.hpp"

namespace sinter::device {
namespace {

void check_support(const Context& context, const Graphics& graphics,
                   std::span<const Resource> resources) {
  const VkPhysicalDeviceLimits& limits = context.properties().limits;
  if (graphics.colours.size() > limits.maxColorAttachments) {
    throw Unsupported("the shader needs more colour attachments than the device has");
  }
  for (const auto& attribute : graphics.attributes) {
    if (attribute.location >= limits.maxVertexInputAttributes) {
      throw Unsupported("the shader needs more vertex attributes than the device has");
    }
    const VkFormatProperties format = context.format_properties(attribute.format);
    if ((format.bufferFeatures & VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT) == 0) {
      throw Unsupported("the device has no vertex format for an input of the shader");
    }
  }
  if (!graphics.blends.empty() && graphics.colours.size() > 1 &&
      context.features().core().independentBlend == VK_FALSE) {
    throw Unsupported("the device cannot blend each attachment in its own way");
  }
  if (!graphics.dual_source) return;
  const auto format = context.format_properties(resources[graphics.colours.at(0).value()].format);
  if (context.features().core().dualSrcBlend == VK_FALSE ||
      (format.optimalTilingFeatures & VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT) == 0) {
    throw Unsupported("the device cannot blend with a second source");
  }
}

std::vector<VkPipelineColorBlendAttachmentState> blend_states(const Graphics& graphics) {
  VkPipelineColorBlendAttachmentState state{.colorWriteMask = 0xf};
  if (graphics.dual_source) {
    state.blendEnable = VK_TRUE;
    state.srcColorBlendFactor = state.srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE;
    state.dstColorBlendFactor = VK_BLEND_FACTOR_SRC1_COLOR;
    state.dstAlphaBlendFactor = VK_BLEND_FACTOR_SRC1_ALPHA;
  }
  std::vector states(graphics.colours.size(), state);
  for (const auto& [location, blend] : graphics.blends) states.at(location) = blend;
  return states;
}

}  // namespace

RenderPass::RenderPass(const Context& context, Scope& scope, Graphics graphics,
                       std::span<const Resource> resources, std::span<const Storage> storage)
    : context_(&context), graphics_(std::move(graphics)) {
  check_support(context, graphics_, resources);
  std::vector<VkAttachmentDescription> attachments;
  std::vector<ResourceId> attached;
  const auto attach = [&](const Attachments& ids) {
    std::vector<VkAttachmentReference> references;
    for (const auto& id : ids) {
      references.push_back(
          {id ? count_of(attached) : VK_ATTACHMENT_UNUSED, VK_IMAGE_LAYOUT_GENERAL});
      if (!id) continue;
      attachments.push_back({.format = resources[*id].format,
                             .samples = resources[*id].image.value().samples,
                             .loadOp = VK_ATTACHMENT_LOAD_OP_LOAD,
                             .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                             .stencilLoadOp = graphics_.first_fragment_only
                                                  ? VK_ATTACHMENT_LOAD_OP_CLEAR
                                                  : VK_ATTACHMENT_LOAD_OP_LOAD,
                             .initialLayout = VK_IMAGE_LAYOUT_GENERAL,
                             .finalLayout = VK_IMAGE_LAYOUT_GENERAL});
      attached.push_back(*id);
    }
    return references;
  };
  const auto inputs = attach(graphics_.inputs);
  const auto colours = attach(graphics_.colours);
  const auto depth = attach({graphics_.depth});
  const VkSubpassDescription subpass{.inputAttachmentCount = count_of(inputs),
                                     .pInputAttachments = inputs.data(),
                                     .colorAttachmentCount = count_of(colours),
                                     .pColorAttachments = colours.data(),
                                     .pDepthStencilAttachment = depth.data()};
  pass_ = context.create<VkRenderPassCreateInfo>(scope, {.attachmentCount = count_of(attachments),
                                                         .pAttachments = attachments.data(),
                                                         .subpassCount = 1,
                                                         .pSubpasses = &subpass});
  if (context.is_for_statistics()) return;

  if (graphics_.vertex_buffer) vertices_ = storage[*graphics_.vertex_buffer].buffer();
  for (const auto& id : graphics_.feedback) {
    feedback_.push_back(id ? storage[*id].buffer() : VkBuffer{});
  }
  std::vector<VkImageView> views;
  views.reserve(attached.size());
  for (const ResourceId id : attached) views.push_back(storage[id].image_view());
  framebuffer_ = context.create<VkFramebufferCreateInfo>(scope, {.renderPass = pass_,
                                                                 .attachmentCount = count_of(views),
                                                                 .pAttachments = views.data(),
                                                                 .width = graphics_.extent.width,
                                                                 .height = graphics_.extent.height,
                                                                 .layers = 1});
}

VkPipeline RenderPass::create_pipeline(
    Scope& scope, VkPipelineLayout layout,
    std::span<const VkPipelineShaderStageCreateInfo> stages) const {
  const VkPhysicalDeviceFeatures& features = context_->features().core();
  const VkVertexInputBindingDescription binding{.stride = graphics_.vertex_stride};
  const VkPipelineVertexInputStateCreateInfo input{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
      .vertexBindingDescriptionCount = graphics_.vertex_buffer ? 1U : 0U,
      .pVertexBindingDescriptions = &binding,
      .vertexAttributeDescriptionCount = count_of(graphics_.attributes),
      .pVertexAttributeDescriptions = graphics_.attributes.data()};
  const VkPipelineInputAssemblyStateCreateInfo assembly{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = graphics_.topology};
  const VkPipelineTessellationStateCreateInfo tessellation{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO,
      .patchControlPoints = graphics_.patch_size};
  // Whichever viewport a shader selects must exist.
  const std::uint32_t viewport_count = context_->properties().limits.maxViewports;
  const auto height = static_cast<float>(graphics_.extent.height);
  const std::vector<VkViewport> viewports(viewport_count,
                                          {.y = graphics_.flip_viewport ? height : 0,
                                           .width = static_cast<float>(graphics_.extent.width),
                                           .height = graphics_.flip_viewport ? -height : height,
                                           .minDepth = graphics_.min_depth,
                                           .maxDepth = graphics_.max_depth});
  const std::vector<VkRect2D> scissors(viewport_count, {.extent = graphics_.extent});
  const VkPipelineViewportDepthClipControlCreateInfoEXT depth_range{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_DEPTH_CLIP_CONTROL_CREATE_INFO_EXT,
      .negativeOneToOne = VK_TRUE};
  const VkPipelineViewportStateCreateInfo viewport{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
      .pNext = graphics_.negative_one_to_one ? &depth_range : nullptr,
      .viewportCount = viewport_count,
      .pViewports = viewports.data(),
      .scissorCount = viewport_count,
      .pScissors = scissors.data()};
  const VkPipelineRasterizationStateCreateInfo rasterization{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
      // So that a stray z does not hide a primitive.
      .depthClampEnable = graphics_.clamp_depth ? features.depthClamp : VK_FALSE,
      .rasterizerDiscardEnable = graphics_.rasterize ? VK_FALSE : VK_TRUE,
      .frontFace = graphics_.front_face,
      .depthBiasEnable = graphics_.depth_bias_slope != 0 ? VK_TRUE : VK_FALSE,
      .depthBiasClamp = graphics_.depth_bias_clamp,
      .depthBiasSlopeFactor = graphics_.depth_bias_slope,
      .lineWidth = 1};
  const VkPipelineMultisampleStateCreateInfo multisample{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
      .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
  const VkStencilOpState once{.passOp = VK_STENCIL_OP_INVERT,
                              .compareOp = VK_COMPARE_OP_EQUAL,
                              .compareMask = 1,
                              .writeMask = 1};
  const VkPipelineDepthStencilStateCreateInfo depth{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
      .depthTestEnable = VK_TRUE,
      .depthWriteEnable = VK_TRUE,
      .depthCompareOp = VK_COMPARE_OP_ALWAYS,
      .stencilTestEnable = graphics_.first_fragment_only ? VK_TRUE : VK_FALSE,
      .front = once,
      .back = once};
  const auto attachments = blend_states(graphics_);
  const auto [red, green, blue, alpha] = graphics_.blend_constants;
  const VkPipelineColorBlendStateCreateInfo blend{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
      .logicOpEnable = graphics_.logic_op ? VK_TRUE : VK_FALSE,
      .logicOp = graphics_.logic_op.value_or(VK_LOGIC_OP_COPY),
      .attachmentCount = count_of(attachments),
      .pAttachments = attachments.data(),
      .blendConstants = {red, green, blue, alpha}};
  const VkGraphicsPipelineCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
      .flags = context_->pipeline_flags(),
      .stageCount = count_of(stages),
      .pStages = stages.data(),
      .pVertexInputState = &input,
      .pInputAssemblyState = &assembly,
      .pTessellationState = graphics_.patch_size != 0 ? &tessellation : nullptr,
      .pViewportState = &viewport,
      .pRasterizationState = &rasterization,
      .pMultisampleState = &multisample,
      .pDepthStencilState = &depth,
      .pColorBlendState = &blend,
      .layout = layout,
      .renderPass = pass_};
  return context_->compile(scope, info);
}

void RenderPass::record_draw(VkCommandBuffer commands, const Launch& launch) const {
  const Functions& vk = context_->vk();
  // Only a stencil is ever cleared, and its attachment is the last.
  const std::vector<VkClearValue> zeros(
      graphics_.first_fragment_only ? graphics_.inputs.size() + graphics_.colours.size() + 1 : 0);
  const VkRenderPassBeginInfo begin{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                    .renderPass = pass_,
                                    .framebuffer = framebuffer_,
                                    .renderArea = {.extent = graphics_.extent},
                                    .clearValueCount = count_of(zeros),
                                    .pClearValues = zeros.data()};
  vk.CmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
  const VkDeviceSize offset = 0;
  if (graphics_.vertex_buffer) vk.CmdBindVertexBuffers(commands, 0, 1, &vertices_, &offset);
  for (std::uint32_t i = 0; i < feedback_.size(); ++i) {
    if (feedback_[i] == VK_NULL_HANDLE) continue;
    vk.CmdBindTransformFeedbackBuffersEXT(commands, i, 1, &feedback_[i], &offset, nullptr);
  }
  if (!feedback_.empty()) vk.CmdBeginTransformFeedbackEXT(commands, 0, 0, nullptr, nullptr);
  if (graphics_.has_mesh) {
    vk.CmdDrawMeshTasksEXT(commands, 1, 1, 1);
  } else {
    vk.CmdDraw(commands, launch.vertices, launch.instances, 0, launch.instance);
  }
  if (!feedback_.empty()) vk.CmdEndTransformFeedbackEXT(commands, 0, 0, nullptr, nullptr);
  vk.CmdEndRenderPass(commands);
}

}  // namespace sinter::device
