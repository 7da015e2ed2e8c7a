// Lowered draws in secondary command buffers.
#include <gmock/gmock.h>

#include "tests/layer/missing.hpp"

namespace sinter::test {
namespace {

using testing::Each;
using testing::ElementsAre;

void execute_in_two_passes(const std::string& bake) {
  auto setup = missing();
  setup.environment["SINTER_BAKE"] = bake;
  Program program(setup);
  const VkPushConstantRange range = {kReader, 0, 4};
  Adder adder(program, program.layout({}, {range}), true, "steps",
              "layout(push_constant) uniform P { float steps; };");
  adder.make_dynamic(VK_DYNAMIC_STATE_SCISSOR);
  const VkPipeline pipeline = program.pipeline(adder.info);
  const VkPipelineLayoutCreateInfo info = {
      VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 0, nullptr, 1, &range};
  VkPipelineLayout brief{};
  check(vkCreatePipelineLayout(program.device(), &info, nullptr, &brief));
  const VkCommandBuffer recorded = secondary(program, [&](VkCommandBuffer commands) {
    const VkClearAttachment clear = {VK_IMAGE_ASPECT_COLOR_BIT, 0, {{{0, 0.4F, 0.6F, 1}}}};
    const VkClearRect last_pixel = {{{3, 0}, {1, 1}}, 0, 1};
    vkCmdClearAttachments(commands, 1, &clear, 1, &last_pixel);
    for (std::int32_t x = 1; x < 4; ++x) {
      const auto steps = static_cast<float>(x);
      const VkRect2D pixel = {{x, 0}, {1, 1}};
      vkCmdPushConstants(commands, brief, kReader, 0, 4, &steps);
      vkCmdSetScissor(commands, 0, 1, &pixel);
      draw_with(commands, pipeline);
    }
  });
  vkDestroyPipelineLayout(program.device(), brief, nullptr);
  for (const bool is_imageless : {false, true}) {
    program.create_target({.is_imageless = is_imageless});
    EXPECT_THAT(execute(program, {recorded, recorded}),
                ElementsAre(kBackground, reddened(2), reddened(4), reddened(3 - 51)));
  }
}

TEST(Missing, ASecondaryCommandBufferDrawsInWhicheverPassExecutesIt) { execute_in_two_passes("0"); }
TEST(Missing, SoDoesOneWithBakedVariants) { execute_in_two_passes("always"); }

TEST(Missing, NoneIsRecordedAgainWithoutAStructureThatTheLayerDoesNotKnow) {
  auto setup = missing();
  setup.validation = false;
  Program program(setup);
  const VkPipeline pipeline = program.pipeline(Adder(program, program.layout(), true).info);
  const Program::Record draw = [&](VkCommandBuffer commands) { draw_with(commands, pipeline); };
  const VkBaseInStructure unknown = {kUnknownType};
  EXPECT_THAT(execute(program, {secondary(program, draw, program.framebuffer(), &unknown)}),
              Each(reddened(1)));
  EXPECT_THROW(execute(program, {secondary(program, draw, {}, &unknown)}), layer::CallFailed);
}

TEST(Missing, DynamicRenderingTakesSecondaryCommandBuffersAndSlices) {
  auto setup = missing({"VK_KHR_dynamic_rendering"});
  // Debian's validation layer cannot follow the synchronisation of dynamic rendering.
  setup.environment.erase("VK_LAYER_ENABLES");
  Program program(setup);
  if (!program.offers("VK_KHR_dynamic_rendering")) GTEST_SKIP() << "needs local read";
  const VkPipelineRenderingCreateInfo formats = {VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                                 nullptr, 0, 1, &Program::kFormat};
  Adder adder(program, program.layout(), true);
  adder.info.renderPass = {};
  adder.info.pNext = &formats;
  const VkPipeline pipeline = program.pipeline(adder.info);
  const VkCommandBufferInheritanceRenderingInfo inherited = {
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_RENDERING_INFO,
      .colorAttachmentCount = 1,
      .pColorAttachmentFormats = &Program::kFormat,
      .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
  const VkCommandBuffer recorded = secondary(
      program, [&](VkCommandBuffer commands) { draw_with(commands, pipeline); }, {}, &inherited);
  for (const bool is_slice : {false, true}) {
    program.create_target({.is_slice = is_slice});
    const auto row = program.draw_dynamically(
        [&](VkCommandBuffer commands) { vkCmdExecuteCommands(commands, 1, &recorded); },
        VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT);
    EXPECT_THAT(row, Each(reddened(1)));
  }
}

TEST(Missing, CommandBuffersShareTheMemoryOfTheirBlendConstants) {
  Program program(spied("allocate"));
  Adder adder(program, program.layout(), true, "255");
  adder.attachment.srcColorBlendFactor = VK_BLEND_FACTOR_CONSTANT_COLOR;
  adder.make_dynamic(VK_DYNAMIC_STATE_BLEND_CONSTANTS);
  const VkPipeline pipeline = program.pipeline(adder.info);
  std::vector<VkCommandBuffer> all;
  const auto record = [&](int count, float steps) {
    const Program::Record draw = [&](VkCommandBuffer commands) {
      vkCmdSetBlendConstants(commands, std::array<float, 4>{steps / 255}.data());
      draw_with(commands, pipeline);
    };
    for (int i = 0; i < count; ++i) all.push_back(secondary(program, draw, program.framebuffer()));
  };
  // There is room for 1, 2, 4, 8 and 16. The last two share an allocation, and must not overlap.
  EXPECT_THAT(trace([&] { record(30, 1); }), testing::SizeIs(5));
  EXPECT_THAT(trace([&] { record(1, 9); }), ElementsAre());
  EXPECT_THAT(execute(program, all), Each(reddened(39)));
}

}  // namespace
}  // namespace sinter::test
