// Variants of graphics pipelines.
#include <gmock/gmock.h>

#include "tests/layer/baked.hpp"

namespace sinter::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// A pipeline that draws the colour in its push constants.
struct Painter {
  explicit Painter(Program& owner, const std::string& statements = "")
      : program(owner),
        graphics(program.layout({}, {{VK_SHADER_STAGE_ALL_GRAPHICS, 0, 16}}),
                 program.render_pass()) {
    graphics.add_stage(VK_SHADER_STAGE_VERTEX_BIT, program.module(vertex_shader()));
    graphics.add_stage(
        VK_SHADER_STAGE_FRAGMENT_BIT,
        program.module(fragment_shader("layout(push_constant) uniform U { vec4 tint; };"
                                       "layout(constant_id = 0) const float kScale = 1;",
                                       "color = tint * kScale;" + statements)));
  }

  void push(VkCommandBuffer commands, std::array<float, 4> tint = {1, 0.2F, 0, 0.4F}) const {
    vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_ALL_GRAPHICS, 0, 16, tint.data());
  }

  Program::Record painting(VkPipeline pipeline) const {
    return [=, this](VkCommandBuffer commands) {
      push(commands);
      draw_with(commands, pipeline);
    };
  }

  Program& program;
  Graphics graphics;
  VkPipelineLayout layout = graphics.info.layout;
};

TEST(Baking, KeepsItsOwnCopyOfACreateInfo) {
  test::Setup setup = baking("always");
  setup.extensions = {"VK_EXT_pipeline_creation_feedback"};
  Program program(setup);
  Painter painter(program);
  VkGraphicsPipelineCreateInfo& info = painter.graphics.info;
  const VkAttachmentReference color = {0, VK_IMAGE_LAYOUT_GENERAL};
  const VkSubpassDescription subpass = {.colorAttachmentCount = 1, .pColorAttachments = &color};
  const VkAttachmentDescription attachment = {.format = Program::kFormat,
                                              .samples = VK_SAMPLE_COUNT_1_BIT,
                                              .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                              .finalLayout = color.layout};
  const VkRenderPassCreateInfo pass = {VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                       nullptr,
                                       0,
                                       1,
                                       &attachment,
                                       1,
                                       &subpass,
                                       1,
                                       &Program::kDependency};
  check(vkCreateRenderPass(program.device(), &pass, nullptr, &info.renderPass));
  std::string name = "main";
  float scale = 0.5F;
  VkSpecializationMapEntry entry = {0, 0, 4};
  VkSpecializationInfo constants = {1, &entry, 4, &scale};
  VkRect2D scissor = {{1, 0}, {2, 4}};
  VkPipelineViewportStateCreateInfo viewports = *info.pViewportState;
  VkPipelineCreationFeedback feedback{};
  VkPipelineCreationFeedbackCreateInfo asks = {
      VK_STRUCTURE_TYPE_PIPELINE_CREATION_FEEDBACK_CREATE_INFO, nullptr, &feedback};
  viewports.pScissors = &scissor;
  info.pViewportState = &viewports;
  info.pNext = &asks;
  painter.graphics.stages[1].pName = name.c_str();
  painter.graphics.stages[1].pSpecializationInfo = &constants;
  painter.graphics.attachment.colorWriteMask = VK_COLOR_COMPONENT_A_BIT;
  const VkPipeline pipeline = program.pipeline(info);

  vkDestroyRenderPass(program.device(), info.renderPass, nullptr);
  name[0] = 'p';
  scale = 0;
  entry = {};
  constants = {};
  scissor = {};
  viewports = {};
  feedback = {};
  painter.graphics.attachment = {};
  painter.graphics.blend = {};
  painter.graphics.stages = {};
  constexpr Pixel kPainted = {51, 102, 153, 51};
  EXPECT_THAT(program.draw(painter.painting(pipeline)),
              ElementsAre(Program::kBackground, kPainted, kPainted, Program::kBackground));
  EXPECT_EQ(feedback.flags, 0U);
}

TEST(Baking, FollowsNoPointerThatIsToBeIgnored) {
  test::Setup setup = baking("always");
  setup.extensions = {"VK_KHR_dynamic_rendering"};
  setup.validation = false;
  Program program(setup);
  Painter painter(program);
  VkGraphicsPipelineCreateInfo& info = painter.graphics.info;
  const auto spoil = []<class T>(const T*& pointer) { pointer = reinterpret_cast<const T*>(64); };
  const VkDynamicState state = VK_DYNAMIC_STATE_SCISSOR;
  const VkPipelineDynamicStateCreateInfo dynamic = {
      VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO, nullptr, 0, 1, &state};
  VkPipelineViewportStateCreateInfo viewports = *info.pViewportState;
  const VkRect2D scissor = *viewports.pScissors;
  info.pDynamicState = &dynamic;
  info.pViewportState = &viewports;
  spoil(viewports.pScissors);
  spoil(info.pTessellationState);
  spoil(info.pDepthStencilState);
  const auto paint = [&] {
    return [&, pipeline = program.pipeline(info)](VkCommandBuffer commands) {
      vkCmdSetScissor(commands, 0, 1, &scissor);
      painter.painting(pipeline)(commands);
    };
  };
  EXPECT_THAT(program.draw(paint()), Each(kTint));

  const VkPipelineRenderingCreateInfo rendering = {VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                                   nullptr, 0, 1, &Program::kFormat};
  info.pNext = &rendering;
  info.renderPass = {};
  EXPECT_THAT(program.draw_dynamically(paint()), Each(kTint));
}

TEST(Baking, FollowsNoBlendStateIfNoAttachmentHasAFormat) {
  test::Setup setup = baking("always");
  setup.extensions = {"VK_KHR_dynamic_rendering"};
  setup.validation = false;
  Program program(setup);
  Painter painter(program);
  const VkFormat format = VK_FORMAT_UNDEFINED;
  const VkPipelineRenderingCreateInfo rendering = {VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                                   nullptr, 0, 1, &format};
  VkGraphicsPipelineCreateInfo& info = painter.graphics.info;
  info.pNext = &rendering;
  info.renderPass = {};
  info.pColorBlendState = reinterpret_cast<const VkPipelineColorBlendStateCreateInfo*>(64);
  EXPECT_NE(program.pipeline(info), VkPipeline{});
}

TEST(Baking, DisturbsNoStateThatIsSetForTheNextPipeline) {
  Program program(baking("always"));
  Painter painter(program);
  const VkPipeline fixed = program.pipeline(painter.graphics.info);
  const VkDynamicState state = VK_DYNAMIC_STATE_SCISSOR;
  const VkPipelineDynamicStateCreateInfo dynamic = {
      VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO, nullptr, 0, 1, &state};
  painter.graphics.info.pDynamicState = &dynamic;
  const VkPipeline scissored = program.pipeline(painter.graphics.info);
  const auto row = program.draw([&](VkCommandBuffer commands) {
    painter.painting(fixed)(commands);
    const VkRect2D scissor = {{1, 0}, {1, 4}};
    vkCmdSetScissor(commands, 0, 1, &scissor);
    painter.push(commands, {0, 1, 0, 1});
    draw_with(commands, scissored);
    painter.push(commands, {0, 0, 1, 1});
    vkCmdDraw(commands, 3, 1, 0, 0);
  });
  EXPECT_THAT(row, ElementsAre(kTint, Pixel{0, 0, 255, 255}, kTint, kTint));
}

TEST(Baking, WorksBelowLoweredBlending) {
  test::Setup setup = baking("always");
  setup.environment["SINTER_LOWER"] = "blend";
  Program program(setup);
  Painter painter(program);
  VkPipelineColorBlendAttachmentState& blend = painter.graphics.attachment;
  blend.blendEnable = VK_TRUE;
  blend.colorBlendOp = blend.alphaBlendOp = VK_BLEND_OP_MAX;
  EXPECT_THAT(program.draw(painter.painting(program.pipeline(painter.graphics.info))),
              Each(Pixel{255, 102, 153, 255}));
  EXPECT_THAT(program.report(),
              ElementsAre(HasSubstr(R"("lowered":["blend"])"), HasSubstr(R"("result":"baked")")));
}

TEST(Baking, LeavesAloneWhatDecidesDepth) {
  Program program(baking("always"));
  Painter writer(program, "gl_FragDepth = tint.y;");
  EXPECT_THAT(program.draw(writer.painting(program.pipeline(writer.graphics.info))), Each(Pixel{}));

  Painter mover(program);
  mover.graphics.stages[0].module = program.module(vertex_shader(
      "layout(push_constant) uniform U { vec4 tint; };", "gl_Position.x += 9 * tint.x;"));
  EXPECT_THAT(program.draw(mover.painting(program.pipeline(mover.graphics.info))), Each(kTint));
}

TEST(Baking, LeavesAloneTransformFeedbackAndLibraries) {
  test::Setup setup = baking("always");
  setup.extensions = {"VK_EXT_transform_feedback", "VK_KHR_pipeline_library",
                      "VK_EXT_graphics_pipeline_library"};
  setup.validation = false;
  Program program(setup);
  Painter painter(program);
  VkGraphicsPipelineCreateInfo library = painter.graphics.info;
  const VkGraphicsPipelineLibraryCreateInfoEXT parts = {
      VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT, nullptr, 0xF};
  library.pNext = &parts;
  library.flags = VK_PIPELINE_CREATE_LIBRARY_BIT_KHR;
  const VkPipeline part = program.pipeline(library);
  const VkPipelineLibraryCreateInfoKHR joined = {VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR,
                                                 nullptr, 1, &part};
  const VkPipeline whole = program.pipeline(VkGraphicsPipelineCreateInfo{
      .sType = library.sType, .pNext = &joined, .layout = painter.layout});
  EXPECT_THAT(program.draw(painter.painting(whole)), Each(Pixel{}));

  if (program.offers("VK_EXT_transform_feedback")) {
    painter.graphics.stages[0].module = program.module(
        vertex_shader("layout(location = 0, xfb_offset = 0) out vec2 kept;", "kept = position;"));
    EXPECT_THAT(program.draw(painter.painting(program.pipeline(painter.graphics.info))),
                Each(Pixel{}));
  }
  EXPECT_THAT(variants_of(program), IsEmpty());
}

}  // namespace
}  // namespace sinter::test
