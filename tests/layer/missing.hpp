// What the tests of SINTER_LOWER=missing share.
#pragma once

#include <sstream>

#include "tests/layer/lowered.hpp"

namespace sinter::test {

inline constexpr VkShaderStageFlags kReader = VK_SHADER_STAGE_FRAGMENT_BIT;

inline Setup missing(std::vector<std::string> extensions = {}) {
  return {.environment = {{"SINTER_LOWER", "missing"},
                          {"VK_LAYER_ENABLES",
                           "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT"}},
          .lacking = true,
          .extensions = std::move(extensions),
          .features_of_1_2 = true};
}

inline Pixel reddened(int steps) {
  return {kBackground[0] + steps, kBackground[1], kBackground[2], 255};
}

/// A pipeline that adds `steps` to red: with a second source, and so in its shader, or without.
struct Adder : Graphics {
  Adder(Program& program, VkPipelineLayout layout, bool is_dual, const std::string& steps = "1",
        const std::string& declarations = "")
      : Graphics(layout, program.render_pass()) {
    add_stages(program, *this,
               fragment_shader(declarations + "layout(location = 0, index = 1) out vec4 second;",
                               "second = vec4(1); color = vec4(" + steps + ", 0, 0, 0) / 255;"));
    set_factors(*this, VK_BLEND_FACTOR_ONE,
                is_dual ? VK_BLEND_FACTOR_SRC1_COLOR : VK_BLEND_FACTOR_ONE);
  }
};

inline VkDescriptorSetLayout make_set_layout(
    Program& program, const std::vector<VkDescriptorSetLayoutBinding>& bindings,
    VkDescriptorSetLayoutCreateFlags flags = 0, const void* chain = nullptr) {
  return program.make(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                      {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, chain, flags,
                       count_of(bindings), bindings.data()});
}

inline VkCommandBuffer secondary(Program& program, const Program::Record& record,
                                 VkFramebuffer framebuffer = {}, const void* chain = nullptr) {
  const auto* rendering = layer::find_in_chain<VkCommandBufferInheritanceRenderingInfo>(chain);
  const VkCommandBuffer commands = program.command_buffer(VK_COMMAND_BUFFER_LEVEL_SECONDARY);
  const VkCommandBufferInheritanceInfo inherited = {
      VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO, chain,
      rendering != nullptr ? VkRenderPass{} : program.render_pass(), 0, framebuffer};
  const VkCommandBufferBeginInfo begin = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, nullptr,
                                          VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT |
                                              VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT,
                                          &inherited};
  check(vkBeginCommandBuffer(commands, &begin));
  record(commands);
  check(vkEndCommandBuffer(commands));
  return commands;
}

inline std::vector<Pixel> execute(Program& program,
                                  const std::vector<VkCommandBuffer>& secondaries) {
  return program.draw(
      [&](VkCommandBuffer commands) {
        vkCmdExecuteCommands(commands, count_of(secondaries), secondaries.data());
      },
      VK_SUBPASS_CONTENTS_SECONDARY_COMMAND_BUFFERS);
}

/// As `missing`, with the spy below. It traces one kind of event.
inline Setup spied(const std::string& event, std::vector<std::string> extensions = {}) {
  auto setup = missing(std::move(extensions));
  setup.spy = true;
  setup.environment["SINTER_SPY_TRACE"] = event;
  return setup;
}

/// The lines that the spy prints during `action`.
inline std::vector<std::string> trace(const std::function<void()>& action) {
  testing::internal::CaptureStderr();
  EXPECT_NO_THROW(action());
  std::istringstream text(testing::internal::GetCapturedStderr());
  std::vector<std::string> lines;
  for (std::string line; std::getline(text, line);) {
    if (line.starts_with("spy: ")) lines.push_back(line.substr(5));
  }
  return lines;
}

}  // namespace sinter::test
