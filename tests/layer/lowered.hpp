// What the tests of SINTER_LOWER share.
#pragma once

#include <gmock/gmock.h>

#include "tests/layer/program.hpp"

namespace sinter::test {

inline constexpr Pixel kBackground = Program::kBackground;
/// The background, and twice the colour (10, 20, 30, 0).
inline constexpr Pixel kAddedTwice = {71, 142, 213, 255};
inline constexpr const char* kSmallColor = "color = vec4(10, 20, 30, 0) / 255;";
/// No Vulkan header has a structure of this type.
inline constexpr auto kUnknownType = static_cast<VkStructureType>(1999999000);
inline const Setup kLowered = {.environment = {{"SINTER_LOWER", "blend,logic-op,clip"}},
                               .lacking = true,
                               .extensions = {"VK_KHR_dynamic_rendering"}};

inline const auto kNotLowered = testing::ContainsRegex(R"("compiled".*"lowered":\[\])");

inline auto lowered(const std::string& names) {
  return testing::HasSubstr(R"("lowered":[")" + names + "\"]");
}

inline VkPhysicalDeviceLimits limits_of(const Program& program) {
  VkPhysicalDeviceProperties properties;
  vkGetPhysicalDeviceProperties(program.physical(), &properties);
  return properties.limits;
}

inline void add_stages(Program& program, Graphics& graphics, const Words& fragment,
                       const Words& vertex = vertex_shader()) {
  graphics.add_stage(VK_SHADER_STAGE_VERTEX_BIT, program.module(vertex));
  graphics.add_stage(VK_SHADER_STAGE_FRAGMENT_BIT, program.module(fragment));
}

inline void set_factors(Graphics& graphics, VkBlendFactor source, VkBlendFactor destination) {
  graphics.attachment = {VK_TRUE, source,      destination,     VK_BLEND_OP_ADD,
                         source,  destination, VK_BLEND_OP_ADD, 0xF};
}

inline VkPipeline adding_pipeline(Program& program, VkPipelineLayout layout) {
  Graphics graphics(layout, program.render_pass());
  add_stages(program, graphics, fragment_shader("", kSmallColor));
  set_factors(graphics, VK_BLEND_FACTOR_ONE, VK_BLEND_FACTOR_ONE);
  return program.pipeline(graphics.info);
}

inline Words clipping_vertex() { return vertex_shader("", "gl_ClipDistance[0] = position.x;"); }

}  // namespace sinter::test
