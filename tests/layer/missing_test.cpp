// SINTER_LOWER=missing: what it offers, and that a program may use all of that.
#include <gmock/gmock.h>

#include "tests/layer/missing.hpp"

namespace sinter::test {
namespace {

using testing::Each;
using testing::ElementsAre;

TEST(Missing, LowersOnlyThePipelinesThatNeedIt) {
  Program program(missing());
  const VkPipeline plain = program.pipeline(Adder(program, program.layout(), false, "2").info);
  Adder dual(program, program.layout(), true, "8");
  const VkPipeline second_source = program.pipeline(dual.info);
  dual.blend.logicOpEnable = VK_TRUE;
  dual.blend.logicOp = VK_LOGIC_OP_XOR;
  const VkPipeline logic_op = program.pipeline(dual.info);
  // Factors that are not used must not reach the device either.
  dual.blend.logicOpEnable = dual.attachment.blendEnable = VK_FALSE;
  program.pipeline(dual.info);
  EXPECT_THAT(program.report(),
              ElementsAre(kNotLowered, lowered("blend"), lowered("logic-op"), kNotLowered));
  const auto row = program.draw([&](VkCommandBuffer commands) {
    for (const VkPipeline each : {plain, second_source, plain, logic_op, plain}) {
      draw_with(commands, each);
    }
  });
  EXPECT_THAT(row, Each(Pixel{((51 + 2 + 8 + 2) ^ 8) + 2, 102, 153, 255}));
}

TEST(Missing, HidesNothingOfADeviceThatLacksNothing) {
  const Program program({.environment = missing().environment});
  const Program alone({.sinter = false});
  VkPhysicalDeviceFeatures features;
  vkGetPhysicalDeviceFeatures(alone.physical(), &features);
  EXPECT_EQ(program.offers("VK_EXT_graphics_pipeline_library"), features.dualSrcBlend);
  EXPECT_EQ(limits_of(program).maxBoundDescriptorSets, limits_of(alone).maxBoundDescriptorSets);
  for (const char* name : {"VK_KHR_push_descriptor", "VK_KHR_maintenance6"}) {
    EXPECT_EQ(Program(missing()).offers(name), alone.offers(name));
  }
}

TEST(Missing, ALayoutMayHaveAllTheDescriptorsThatAreOffered) {
  Program program(missing());
  const VkPhysicalDeviceLimits limits = limits_of(program);
  // Where the limit is vast, the one on all resources comes first.
  const auto most = [](std::uint32_t limit) { return std::min(limit, 32U); };
  const VkDescriptorSetLayout set =
      make_set_layout(program, {{0, VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT,
                                 most(limits.maxPerStageDescriptorInputAttachments), kReader},
                                {1, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
                                 most(limits.maxPerStageDescriptorUniformBuffers), kReader}});
  EXPECT_LE(limits.maxColorAttachments + limits.maxPerStageDescriptorInputAttachments,
            limits_of(Program({.sinter = false})).maxPerStageDescriptorInputAttachments);
  // The shader also declares a buffer and an attachment that are not there, and uses neither.
  Adder adder(program, program.layout({set}), true, "255",
              "layout(set = 1, binding = 0) uniform Absent { float absent; };"
              "layout(binding = 0, input_attachment_index = 0) uniform subpassInput unused;");
  adder.attachment.srcColorBlendFactor = VK_BLEND_FACTOR_CONSTANT_COLOR;
  adder.make_dynamic(VK_DYNAMIC_STATE_BLEND_CONSTANTS);
  const VkPipeline pipeline = program.pipeline(adder.info);
  const Program::Record record = [&](VkCommandBuffer commands) {
    for (const float steps : {1.0F, 4.0F}) {
      vkCmdSetBlendConstants(commands, std::array<float, 4>{steps / 255}.data());
      draw_with(commands, pipeline);
    }
  };
  EXPECT_THAT(program.draw(record), Each(reddened(5)));
  EXPECT_THAT(execute(program, {secondary(program, record)}), Each(reddened(5)));
}

/// With one colour attachment, its fragment stage has all the resources that are offered.
VkPipelineLayout fullest_layout(Program& program) {
  const VkPhysicalDeviceLimits limits = limits_of(program);
  const std::uint32_t all = limits.maxPerStageResources - 1;
  const std::uint32_t images = std::min(
      {all, limits.maxPerStageDescriptorSampledImages, limits.maxDescriptorSetSampledImages});
  return program.layout(
      {make_set_layout(program, {{0, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, images, kReader},
                                 {1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, all - images, kReader}})});
}

TEST(Missing, ALayoutMayHaveAllTheResourcesThatAreOffered) {
  Program program(missing());
  Adder adder(program, fullest_layout(program), true, "255");
  adder.attachment.srcColorBlendFactor = VK_BLEND_FACTOR_CONSTANT_COLOR;
  adder.make_dynamic(VK_DYNAMIC_STATE_BLEND_CONSTANTS);
  const VkPipeline pipeline = program.pipeline(adder.info);
  const auto row = program.draw([&](VkCommandBuffer commands) {
    vkCmdSetBlendConstants(commands, std::array<float, 4>{3.0F / 255}.data());
    draw_with(commands, pipeline);
  });
  EXPECT_THAT(row, Each(reddened(3)));
}

TEST(Missing, TheDeviceBlendsWhereNoResourceWasKeptBack) {
  Program program({.environment = {{"SINTER_LOWER", "blend"}}});
  if (limits_of(program).maxPerStageResources !=
      limits_of(Program({.sinter = false})).maxPerStageResources) {
    GTEST_SKIP() << "needs dual-source blending";
  }
  EXPECT_THAT(program.draw(adding_pipeline(program, fullest_layout(program))),
              Each(Pixel{61, 122, 183, 255}));
  EXPECT_THAT(program.report(), ElementsAre(kNotLowered));
}

TEST(Missing, ResourcesAreKeptBackFromSetsThatAreUpdatedAfterBindingToo) {
  const auto most = [](const Program& program) {
    VkPhysicalDeviceVulkan12Properties limits = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES};
    VkPhysicalDeviceProperties2 properties = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                              &limits};
    vkGetPhysicalDeviceProperties2(program.physical(), &properties);
    return limits.maxPerStageUpdateAfterBindResources;
  };
  const std::uint32_t own = most(Program({.sinter = false}));
  if (own <= 500000) GTEST_SKIP() << "needs more than Vulkan promises";
  EXPECT_LT(most(Program(missing())), own);
}

TEST(Missing, ClipDistancesHaveLocationsBeyondThoseOffered) {
  const std::uint32_t offered = limits_of(Program(missing())).maxVertexOutputComponents;
  EXPECT_LE(offered + 8, limits_of(Program({.sinter = false})).maxVertexOutputComponents);
}

TEST(Missing, TheShaderWaitsForASemaphoreThatBlendingWould) {
  Program program(missing({"VK_KHR_synchronization2"}));
  program.pipeline(Adder(program, program.layout(), true).info);
  const VkSemaphore semaphore = program.make(vkCreateSemaphore, vkDestroySemaphore,
                                             {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO});
  VkQueue queue{};
  vkGetDeviceQueue(program.device(), 0, 0, &queue);
  const VkSubmitInfo signal = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                               .signalSemaphoreCount = 1,
                               .pSignalSemaphores = &semaphore};
  const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
  const VkSubmitInfo wait = {VK_STRUCTURE_TYPE_SUBMIT_INFO, nullptr, 1, &semaphore, &stage};
  EXPECT_EQ(vkQueueSubmit(queue, 3, std::array{signal, wait, signal}.data(), {}), VK_SUCCESS);
  const VkSemaphoreSubmitInfo awaited = {VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO, nullptr,
                                         semaphore, 0, stage};
  const VkSubmitInfo2 wait_2 = {VK_STRUCTURE_TYPE_SUBMIT_INFO_2, nullptr, 0, 1, &awaited};
  EXPECT_EQ(program.function<PFN_vkQueueSubmit2>("vkQueueSubmit2KHR")(queue, 1, &wait_2, {}),
            VK_SUCCESS);
  check(vkQueueWaitIdle(queue));
}

}  // namespace
}  // namespace sinter::test
