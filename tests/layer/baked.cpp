#include "tests/layer/baked.hpp"

#include <algorithm>
#include <chrono>
#include <thread>

namespace sinter::test {

Words Summer::code(const std::string& statements) {
  return compute_shader("layout(push_constant) uniform U { uint count, step, frame; };",
                        statements);
}

Summer::Summer(Program& program, const std::string& statements) : program_(program) {
  constexpr VkDescriptorType kType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
  constexpr VkShaderStageFlagBits kStage = VK_SHADER_STAGE_COMPUTE_BIT;
  set_layout = program.set_layout(kType, kStage);
  set_ = program.buffer_set(set_layout, kType, {0, 0, 0, 0}, &buffer_);
  const VkPushConstantRange range = {kStage, 0, sizeof(Values)};
  const VkPipelineLayoutCreateInfo layout_info = {
      VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 1, &set_layout, 1, &range};
  check(vkCreatePipelineLayout(program.device(), &layout_info, nullptr, &layout));
  const VkComputePipelineCreateInfo info = {
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0, kStage,
                program.module(code(statements)), "main"},
      .layout = layout};
  check(vkCreateComputePipelines(program.device(), {}, 1, &info, nullptr, &pipeline_));
}

Summer::~Summer() {
  vkDestroyPipeline(program_.device(), pipeline_, nullptr);
  vkDestroyPipelineLayout(program_.device(), layout, nullptr);
}

void Summer::bind(VkCommandBuffer commands) const {
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline_);
  vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &set_, 0,
                          nullptr);
}

void Summer::push(VkCommandBuffer commands, const Values& values) const {
  vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof values, &values);
}

Summer::Result Summer::record(const Program::Record& commands) {
  std::fill_n(buffer_.values, 2, 0.0F);
  program_.submit([&](VkCommandBuffer buffer) {
    bind(buffer);
    commands(buffer);
  });
  return {buffer_.values[0], buffer_.values[1]};
}

Summer::Result Summer::run(const Values& values) {
  return record([&](VkCommandBuffer commands) {
    push(commands, values);
    dispatch(commands);
  });
}

void dispatch(VkCommandBuffer commands) {
  vkCmdDispatch(commands, 1, 1, 1);
  wait_for_dispatch(commands);
}

void wait_for_dispatch(VkCommandBuffer commands) {
  constexpr VkPipelineStageFlags kStage = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
  const VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr,
                                   VK_ACCESS_SHADER_WRITE_BIT, VK_ACCESS_SHADER_READ_BIT};
  vkCmdPipelineBarrier(commands, kStage, kStage, 0, 1, &barrier, 0, nullptr, 0, nullptr);
}

bool soon(const std::function<bool()>& is_done) {
  const auto end = std::chrono::steady_clock::now() + std::chrono::minutes(2);
  while (!is_done()) {
    if (std::chrono::steady_clock::now() > end) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return true;
}

std::vector<std::string> variants_of(const Program& program) {
  std::vector<std::string> lines = program.report();
  std::erase_if(lines, [](const auto& line) { return line.find(R"("words")") == line.npos; });
  return lines;
}

}  // namespace sinter::test
