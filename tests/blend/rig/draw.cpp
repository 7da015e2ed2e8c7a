#include "tests/blend/rig/draw.hpp"

#include <algorithm>

#include "tests/support/spirv.hpp"

namespace sinter::test::blend {
namespace {

using device::count_of;

constexpr const char* kVertexShader = R"(#version 460
layout(location = 0) in vec2 position;
layout(location = 0) flat out int triangle;
layout(location = 1) out vec2 place;
void main() {
  gl_Position = vec4(position, 0, 1);
  triangle = gl_VertexIndex / 3;
  place = position;
})";

/// The objects of one `Draw`.
class Pass {
 public:
  Pass(const device::Context& context, Movers& movers, const Draw& draw, VkShaderModule vertex)
      : context_(context), vk_(context.vk()), draw_(draw) {
    std::vector<float> corners;
    for (const Triangle& triangle : draw.triangles) {
      for (const auto& [x, y] : triangle) {
        corners.push_back(2 * x / static_cast<float>(draw.shape.width) - 1);
        corners.push_back(2 * y / static_cast<float>(draw.shape.height) - 1);
      }
    }
    vertices_ = create_buffer(std::as_bytes(std::span(corners)), VK_BUFFER_USAGE_VERTEX_BUFFER_BIT);
    std::vector<Binding> bindings = {
        {.set = 0,
         .binding = 0,
         .type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
         .buffer = create_buffer(draw.storage, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT)},
        {.set = 0,
         .binding = 1,
         .type = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
         .buffer = create_buffer(std::as_bytes(std::span(draw.uniforms)),
                                 VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT)}};
    for (std::uint32_t slot = 0; slot < kSlots; ++slot) {
      if (draw.targets[slot]) add_target(movers, slot, bindings);
    }
    bindings_.emplace(context, scope_, VK_SHADER_STAGE_FRAGMENT_BIT, bindings);
    create_render_pass();
    create_pipeline(vertex);
  }

  const Created& created() const { return created_; }

  Frame run(std::uint32_t triangles) const {
    for (const auto& [slot, image] : images_) image.set(*draw_.targets[slot]->texels);
    context_.submit([&](VkCommandBuffer commands) {
      for (const auto& [slot, image] : images_) image.record_upload(commands);
      for (const Image& copy : copies_) copy.record_upload(commands);
      context_.record_barrier(commands);
      record_draw(commands, triangles);
      context_.record_barrier(commands);
      for (const auto& [slot, image] : images_) image.record_download(commands);
      context_.record_barrier(commands);
    });
    Frame frame;
    for (const auto& [slot, image] : images_) frame[slot] = image.get();
    return frame;
  }

 private:
  VkBuffer create_buffer(std::span<const std::byte> bytes, VkBufferUsageFlags usage) {
    const device::Storage storage(context_, scope_, {.bytes = bytes.size()}, {.buffer = usage});
    std::ranges::copy(bytes, storage.bytes().begin());
    return storage.buffer();
  }

  void add_target(Movers& movers, std::uint32_t slot, std::vector<Binding>& bindings) {
    const Target& target = *draw_.targets[slot];
    const auto create = [&](VkImageUsageFlags usage) {
      return Image(context_, scope_, movers, target.format, *target.layout, draw_.shape, usage);
    };
    const auto& reading = target.reading;
    const bool is_storage = reading && reading->type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
    const bool is_input = reading && reading->type == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT;
    VkImageUsageFlags usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    if (is_storage) usage = VK_IMAGE_USAGE_STORAGE_BIT;
    if (is_input) usage |= VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT;
    VkImageView view = images_.emplace(slot, create(usage)).first->second.view();

    constexpr VkAttachmentReference kUnused = {VK_ATTACHMENT_UNUSED, VK_IMAGE_LAYOUT_GENERAL};
    const VkAttachmentReference reference = {count_of(views_), VK_IMAGE_LAYOUT_GENERAL};
    colours_.resize(slot + 1, kUnused);
    blends_.resize(slot + 1);
    blends_[slot] = target.blend;
    if (!is_storage) {
      colours_[slot] = reference;
      views_.push_back(view);
      attachments_.push_back({.format = target.format,
                              .samples = static_cast<VkSampleCountFlagBits>(draw_.shape.samples),
                              .loadOp = VK_ATTACHMENT_LOAD_OP_LOAD,
                              .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                              .initialLayout = VK_IMAGE_LAYOUT_GENERAL,
                              .finalLayout = VK_IMAGE_LAYOUT_GENERAL});
    }
    if (!reading) return;
    if (is_input) {
      inputs_.resize(std::max(count_of(inputs_), reading->input_attachment_index + 1), kUnused);
      inputs_[reading->input_attachment_index] = reference;
    } else if (!is_storage) {
      copies_.push_back(create(VK_IMAGE_USAGE_SAMPLED_BIT));
      copies_.back().set(*target.texels);
      view = copies_.back().view();
    }
    bindings.push_back({reading->set, reading->binding, reading->type, view});
  }

  void create_render_pass() {
    VkSubpassDescription subpass{.inputAttachmentCount = count_of(inputs_),
                                 .pInputAttachments = inputs_.data(),
                                 .colorAttachmentCount = count_of(colours_),
                                 .pColorAttachments = colours_.data()};
    if (!inputs_.empty()) {
      subpass.flags = VK_SUBPASS_DESCRIPTION_RASTERIZATION_ORDER_ATTACHMENT_COLOR_ACCESS_BIT_EXT;
    }
    created_.subpass_flags = subpass.flags;
    created_.input_attachments = subpass.inputAttachmentCount;
    pass_ =
        context_.create<VkRenderPassCreateInfo>(scope_, {.attachmentCount = count_of(attachments_),
                                                         .pAttachments = attachments_.data(),
                                                         .subpassCount = 1,
                                                         .pSubpasses = &subpass});
    framebuffer_ =
        context_.create<VkFramebufferCreateInfo>(scope_, {.renderPass = pass_,
                                                          .attachmentCount = count_of(views_),
                                                          .pAttachments = views_.data(),
                                                          .width = draw_.shape.width,
                                                          .height = draw_.shape.height,
                                                          .layers = 1});
  }

  VkPipelineColorBlendStateCreateInfo blend_state() const {
    VkPipelineColorBlendStateCreateInfo blend{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .logicOpEnable = draw_.logic_op.has_value(),
        .logicOp = draw_.logic_op.value_or(VK_LOGIC_OP_CLEAR),
        .attachmentCount = count_of(blends_),
        .pAttachments = blends_.data()};
    std::ranges::copy(draw_.blend_constants, blend.blendConstants);
    if (!inputs_.empty()) {
      blend.flags =
          VK_PIPELINE_COLOR_BLEND_STATE_CREATE_RASTERIZATION_ORDER_ATTACHMENT_ACCESS_BIT_EXT;
    }
    return blend;
  }

  void create_pipeline(VkShaderModule vertex) {
    const auto& [entries, data] = draw_.specialization;
    const VkSpecializationInfo constants{count_of(entries), entries.data(), data.size(),
                                         data.data()};
    const std::array<VkPipelineShaderStageCreateInfo, 2> stages = {
        {{.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
          .stage = VK_SHADER_STAGE_VERTEX_BIT,
          .module = vertex,
          .pName = "main"},
         {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
          .stage = VK_SHADER_STAGE_FRAGMENT_BIT,
          .module = context_.create_module(scope_, draw_.fragment_shader),
          .pName = "main",
          .pSpecializationInfo = entries.empty() ? nullptr : &constants}}};
    const VkVertexInputBindingDescription binding{.stride = 2 * sizeof(float)};
    const VkVertexInputAttributeDescription attribute{.format = VK_FORMAT_R32G32_SFLOAT};
    const VkPipelineVertexInputStateCreateInfo input{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        .vertexBindingDescriptionCount = 1,
        .pVertexBindingDescriptions = &binding,
        .vertexAttributeDescriptionCount = 1,
        .pVertexAttributeDescriptions = &attribute};
    const VkPipelineInputAssemblyStateCreateInfo assembly{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    const VkViewport area{.width = static_cast<float>(draw_.shape.width),
                          .height = static_cast<float>(draw_.shape.height),
                          .maxDepth = 1};
    const VkRect2D scissor = whole();
    const VkPipelineViewportStateCreateInfo viewport{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
        .viewportCount = 1,
        .pViewports = &area,
        .scissorCount = 1,
        .pScissors = &scissor};
    const VkPipelineRasterizationStateCreateInfo rasterization{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo multisample{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = static_cast<VkSampleCountFlagBits>(draw_.shape.samples),
        .alphaToOneEnable = draw_.alpha_to_one};
    const VkPipelineColorBlendStateCreateInfo blend = blend_state();
    const VkGraphicsPipelineCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .stageCount = count_of(stages),
        .pStages = stages.data(),
        .pVertexInputState = &input,
        .pInputAssemblyState = &assembly,
        .pViewportState = &viewport,
        .pRasterizationState = &rasterization,
        .pMultisampleState = &multisample,
        .pColorBlendState = &blend,
        .layout = bindings_->layout(),
        .renderPass = pass_};
    created_.blend_flags = blend.flags;
    created_.uses_fixed_function =
        (blend.logicOpEnable | multisample.alphaToOneEnable | multisample.alphaToCoverageEnable |
         multisample.sampleShadingEnable) != VK_FALSE ||
        std::ranges::any_of(blends_, &VkPipelineColorBlendAttachmentState::blendEnable);
    pipeline_ = context_.compile(scope_, info);
  }

  VkRect2D whole() const { return {.extent = {draw_.shape.width, draw_.shape.height}}; }

  void record_draw(VkCommandBuffer commands, std::uint32_t triangles) const {
    const VkRenderPassBeginInfo begin{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                      .renderPass = pass_,
                                      .framebuffer = framebuffer_,
                                      .renderArea = whole()};
    const VkDeviceSize offset = 0;
    vk_.CmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    vk_.CmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline_);
    bindings_->record(commands, VK_PIPELINE_BIND_POINT_GRAPHICS,
                      std::as_bytes(std::span(draw_.push_constants)));
    vk_.CmdBindVertexBuffers(commands, 0, 1, &vertices_, &offset);
    vk_.CmdDraw(commands, 3 * triangles, 1, 0, 0);
    vk_.CmdEndRenderPass(commands);
  }

  const device::Context& context_;
  const device::Functions& vk_;
  const Draw& draw_;
  std::map<std::uint32_t, Image> images_;
  std::vector<Image> copies_;
  std::vector<VkAttachmentDescription> attachments_;
  std::vector<VkImageView> views_;
  std::vector<VkAttachmentReference> colours_;
  std::vector<VkAttachmentReference> inputs_;
  std::vector<VkPipelineColorBlendAttachmentState> blends_;
  std::optional<Bindings> bindings_;
  VkBuffer vertices_{};
  VkRenderPass pass_{};
  VkFramebuffer framebuffer_{};
  VkPipeline pipeline_{};
  Created created_;
  device::Scope scope_;
};

}  // namespace

Renderer::Renderer(const device::Context& context)
    : context_(context),
      movers_(context),
      vertex_shader_(
          context.create_module(scope_, compile_glsl(kVertexShader, "vert", "vulkan1.1"))) {}

Drawn Renderer::draw(const Draw& draw) {
  const Pass pass(context_, movers_, draw, vertex_shader_);
  Drawn drawn{.created = pass.created()};
  for (std::uint32_t count = 1; count <= draw.triangles.size(); ++count) {
    drawn.frames.push_back(pass.run(count));
  }
  return drawn;
}

}  // namespace sinter::test::blend
