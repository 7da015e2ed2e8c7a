#include "tests/layer/samples.hpp"

namespace sinter::test {

Words tint_vertex() {
  return vertex_shader("layout(location = 1) out vec2 unread; layout(location = 3) out vec4 tint;",
                       "unread = position; tint = vec4(1, 0.2, 0, 0.4);");
}

Words tint_fragment() {
  return fragment_shader("layout(location = 3) in vec4 tint;", "color = tint;");
}

VkPipeline tint_pipeline(Program& program) {
  Graphics graphics(program.layout(), program.render_pass());
  graphics.add_stage(VK_SHADER_STAGE_VERTEX_BIT, program.module(tint_vertex()));
  graphics.add_stage(VK_SHADER_STAGE_FRAGMENT_BIT, program.module(tint_fragment()));
  return program.pipeline(graphics.info);
}

Words compute_shader(const std::string& declarations, const std::string& statements) {
  return compile_glsl("#version 450\nlayout(binding = 0) buffer Data { vec4 data; };" +
                          declarations + "void main() {" + statements + "}",
                      "comp", "vulkan1.1");
}

std::vector<float> compute(Program& program, const Words& code,
                           const VkSpecializationInfo* constants) {
  constexpr VkDescriptorType kStorage = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
  const VkDescriptorSetLayout set_layout = program.set_layout(kStorage, VK_SHADER_STAGE_ALL);
  const VkPipelineLayout layout = program.layout({set_layout});
  Program::Buffer buffer;
  const VkDescriptorSet set = program.buffer_set(set_layout, kStorage, {1, 2, 3, 4}, &buffer);
  const VkPipeline pipeline = program.pipeline(VkComputePipelineCreateInfo{
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0,
                VK_SHADER_STAGE_COMPUTE_BIT, program.module(code), "main", constants},
      .layout = layout});
  program.submit([&](VkCommandBuffer commands) {
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &set, 0,
                            nullptr);
    vkCmdDispatch(commands, 1, 1, 1);
  });
  return {buffer.values, buffer.values + 4};
}

}  // namespace sinter::test
