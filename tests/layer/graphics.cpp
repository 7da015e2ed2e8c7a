// The pipelines and shaders that the tests start from.
#include "tests/layer/program.hpp"

namespace sinter::test {

Graphics::Graphics(VkPipelineLayout layout, VkRenderPass render_pass) {
  static constexpr VkPipelineVertexInputStateCreateInfo kInput = {
      VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
  static constexpr VkPipelineInputAssemblyStateCreateInfo kAssembly = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
  static constexpr VkViewport kViewport = {0, 0, Program::kSize, Program::kSize, 0, 1};
  static constexpr VkPipelineViewportStateCreateInfo kViewports = {
      VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
      nullptr,
      0,
      1,
      &kViewport,
      1,
      &Program::kArea};
  static constexpr VkPipelineRasterizationStateCreateInfo kRaster = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
  static constexpr VkPipelineMultisampleStateCreateInfo kSamples = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
      .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
  attachment.colorWriteMask = 0xF;
  blend = {.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
           .attachmentCount = 1,
           .pAttachments = &attachment};
  info = {.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
          .pStages = stages.data(),
          .pVertexInputState = &kInput,
          .pInputAssemblyState = &kAssembly,
          .pViewportState = &kViewports,
          .pRasterizationState = &kRaster,
          .pMultisampleState = &kSamples,
          .pColorBlendState = &blend,
          .layout = layout,
          .renderPass = render_pass};
}

void Graphics::add_stage(VkShaderStageFlagBits stage, VkShaderModule module, const char* name) {
  stages.at(info.stageCount++) = {
      VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0, stage, module, name};
}

void Graphics::make_dynamic(VkDynamicState state) {
  dynamic_state = state;
  dynamic = {VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO, nullptr, 0, 1, &dynamic_state};
  info.pDynamicState = &dynamic;
}

void draw_with(VkCommandBuffer commands, VkPipeline pipeline) {
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
  vkCmdDraw(commands, 3, 1, 0, 0);
}

Words vertex_shader(const std::string& declarations, const std::string& statements) {
  return compile_glsl("#version 450\n" + declarations + R"(
    void main() {
      vec2 position = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4 - 1;
      gl_Position = vec4(position, 0, 1);)" +
                          statements + "}",
                      "vert", "vulkan1.1");
}

Words fragment_shader(const std::string& declarations, const std::string& statements) {
  return compile_glsl("#version 450\nlayout(location = 0) out vec4 color;" + declarations +
                          "void main() {" + statements + "}",
                      "frag", "vulkan1.1");
}

}  // namespace sinter::test
