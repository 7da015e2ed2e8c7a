// Variants of compute pipelines, and following commands.
#include <gmock/gmock.h>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdlib>

#include "tests/layer/baked.hpp"

namespace sinter::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::SizeIs;

TEST(Baking, BindsAVariantOnlyWhileTheSteadyWordsMatch) {
  Program program(baking("1"));
  Summer summer(program);
  std::uint32_t frame = 1;
  ASSERT_TRUE(soon([&] { return summer.run({3, 5, ++frame}).sum != 0; }));
  EXPECT_EQ(summer.run({3, 5, ++frame}), (Summer::Result{15, 0}));
  EXPECT_EQ(summer.run({3, 6, ++frame}), Summer::Result{});
  ASSERT_TRUE(soon([&] { return !variants_of(program).empty(); }));
  EXPECT_THAT(variants_of(program),
              ElementsAre(AllOf(HasSubstr(R"("result":"baked","kind":"compute")"),
                                HasSubstr(R"(count","offset":0,"bits":3},)"),
                                HasSubstr(R"(step","offset":4,"bits":5}])"))));
}

TEST(Baking, IsOffUnlessAskedFor) {
  Program program({.spy = true});
  Summer summer(program);
  for (int i = 0; i < 40; ++i) ASSERT_EQ(summer.run({3, 5, 1}), Summer::Result{});
}

TEST(Baking, DropsAVariantThatSavesLittle) {
  Program program(baking("1"));
  Summer summer(program, "data.x = count * step;");
  ASSERT_TRUE(soon([&] {
    summer.run({3, 5, 1});
    return !variants_of(program).empty();
  }));
  EXPECT_EQ(summer.run({3, 5, 1}), Summer::Result{});
  EXPECT_THAT(variants_of(program), ElementsAre(AllOf(HasSubstr(R"("result":"dropped")"),
                                                      HasSubstr("it saves too little"))));
}

TEST(Baking, BoundsTheVariantsOfAPipeline) {
  Program program(baking("always"));
  Summer summer(program);
  for (std::uint32_t step = 1; step <= 18; ++step) {
    EXPECT_EQ(summer.run({1, step, 0}).sum, step <= 16 ? step : 0);
  }
  EXPECT_EQ(summer.run({1, 2, 0}).sum, 2);
  EXPECT_THAT(variants_of(program), SizeIs(16));
}

TEST(Baking, NoCallWaitsForACompile) {
  const TempDir folder;
  test::Setup setup = baking("1");
  setup.environment["SINTER_SPY_GATE"] = folder / "gate";
  Program program(setup);
  std::optional<Summer> summer(program);
  ASSERT_TRUE(soon([&] {
    summer->run({3, 5, 1});
    return std::filesystem::exists(folder / "gate");
  }));
  EXPECT_EQ(summer->run({3, 5, 1}), Summer::Result{});
  // The validation layer objects if the compile goes on with a layout that is gone.
  summer.reset();
  std::filesystem::remove(folder / "gate");
  ASSERT_TRUE(soon([&] { return !variants_of(program).empty(); }));
  EXPECT_THAT(variants_of(program), ElementsAre(HasSubstr(R"("result":"baked")")));
}

TEST(Baking, FollowsEachWayToPushAndDispatch) {
  test::Setup setup = baking("always");
  setup.extensions = {"VK_KHR_maintenance6"};
  // Debian's validation layer predates that.
  setup.validation = false;
  Program program(setup);
  Summer summer(program);
  Program::Buffer groups;
  program.buffer_set(summer.set_layout, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                     std::vector(3, std::bit_cast<float>(1)), &groups);
  const auto push_2 = program.function<PFN_vkCmdPushConstants2>("vkCmdPushConstants2KHR");
  const Summer::Result result = summer.record([&](VkCommandBuffer commands) {
    const auto set_step = [&](std::uint32_t step) {
      const VkPushConstantsInfoKHR info = {VK_STRUCTURE_TYPE_PUSH_CONSTANTS_INFO_KHR,
                                           nullptr,
                                           summer.layout,
                                           VK_SHADER_STAGE_COMPUTE_BIT,
                                           4,
                                           4,
                                           &step};
      if (push_2 != nullptr && step == 1000) return push_2(commands, &info);
      vkCmdPushConstants(commands, info.layout, info.stageFlags, 4, 4, &step);
    };
    summer.push(commands, {2, 1, 0});
    dispatch(commands);
    set_step(10);
    vkCmdDispatchBase(commands, 0, 0, 0, 1, 1, 1);
    wait_for_dispatch(commands);
    set_step(100);
    vkCmdDispatchIndirect(commands, groups.handle, 0);
    wait_for_dispatch(commands);
    set_step(1000);
    dispatch(commands);
    // The program's own pipeline replaces the variant, although nothing is pushed.
    summer.bind(commands);
    dispatch(commands);
  });
  EXPECT_EQ(result.sum, 4222);
}

TEST(Baking, TrustsOnlyWordsThatWerePushedForTheLayoutAndTheStage) {
  test::Setup setup = baking("always");
  // Some of this reads values that Vulkan leaves undefined.
  setup.validation = false;
  Program program(setup);
  Summer summer(program);
  const auto sum_after = [&](const Program::Record& between) {
    return summer
        .record([&](VkCommandBuffer commands) {
          summer.push(commands, {1, 1, 0});
          dispatch(commands);
          between(commands);
          dispatch(commands);
        })
        .sum;
  };
  const auto push_step = [](VkPipelineLayout layout, VkShaderStageFlags stages) {
    return [=](VkCommandBuffer commands) {
      const std::uint32_t step = 10;
      vkCmdPushConstants(commands, layout, stages, 4, 4, &step);
    };
  };
  constexpr VkShaderStageFlags kCompute = VK_SHADER_STAGE_COMPUTE_BIT;
  EXPECT_EQ(sum_after(push_step(program.layout({}, {{kCompute, 0, 12}}), kCompute)), 11);
  EXPECT_EQ(sum_after(push_step(program.layout({}, {{kCompute, 0, 16}}), kCompute)), 1);
  EXPECT_EQ(sum_after(push_step(summer.layout, VK_SHADER_STAGE_FRAGMENT_BIT)), 1);

  const VkCommandBuffer secondary = program.command_buffer(VK_COMMAND_BUFFER_LEVEL_SECONDARY);
  const VkCommandBufferInheritanceInfo inherited = {
      VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO};
  const VkCommandBufferBeginInfo begin = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, nullptr, 0,
                                          &inherited};
  check(vkBeginCommandBuffer(secondary, &begin));
  summer.bind(secondary);
  summer.push(secondary, {1, 100, 0});
  dispatch(secondary);
  check(vkEndCommandBuffer(secondary));
  EXPECT_EQ(sum_after([&](VkCommandBuffer commands) {
              vkCmdExecuteCommands(commands, 1, &secondary);
              summer.bind(commands);
            }),
            101);
}

TEST(Baking, LeavesAShaderObjectBound) {
  test::Setup setup = baking("always", false);
  setup.extensions = {"VK_KHR_dynamic_rendering", "VK_EXT_shader_object"};
  setup.validation = false;
  Program program(setup);
  if (!program.offers("VK_EXT_shader_object")) GTEST_SKIP() << "needs VK_EXT_shader_object";
  Summer summer(program);
  const Words code = Summer::code("data.x += 100 * step;");
  const VkPushConstantRange range = {VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(Summer::Values)};
  const VkShaderCreateInfoEXT info = {.sType = VK_STRUCTURE_TYPE_SHADER_CREATE_INFO_EXT,
                                      .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                      .codeType = VK_SHADER_CODE_TYPE_SPIRV_EXT,
                                      .codeSize = 4 * code.size(),
                                      .pCode = code.data(),
                                      .pName = "main",
                                      .setLayoutCount = 1,
                                      .pSetLayouts = &summer.set_layout,
                                      .pushConstantRangeCount = 1,
                                      .pPushConstantRanges = &range};
  VkShaderEXT shader{};
  check(program.function<PFN_vkCreateShadersEXT>("vkCreateShadersEXT")(program.device(), 1, &info,
                                                                       nullptr, &shader));
  const Summer::Result result = summer.record([&](VkCommandBuffer commands) {
    summer.push(commands, {1, 1, 0});
    dispatch(commands);
    program.function<PFN_vkCmdBindShadersEXT>("vkCmdBindShadersEXT")(commands, 1, &info.stage,
                                                                     &shader);
    summer.push(commands, {1, 2, 0});
    dispatch(commands);
  });
  EXPECT_EQ(result.sum, 201);
  program.function<void (*)(VkDevice, VkShaderEXT, void*)>("vkDestroyShaderEXT")(program.device(),
                                                                                 shader, nullptr);
}

VKAPI_ATTR void* VKAPI_CALL allocate_aligned(void* /*user*/, std::size_t size,
                                             std::size_t alignment,
                                             VkSystemAllocationScope /*scope*/) {
  alignment = std::max(alignment, alignof(std::max_align_t));
  return std::aligned_alloc(alignment, (size + alignment - 1) / alignment * alignment);
}

VKAPI_ATTR void* VKAPI_CALL reallocate(void* /*user*/, void* memory, std::size_t size,
                                       std::size_t /*alignment*/,
                                       VkSystemAllocationScope /*scope*/) {
  return std::realloc(memory, size);
}

VKAPI_ATTR void VKAPI_CALL deallocate(void* /*user*/, void* memory) { std::free(memory); }

TEST(Baking, IsOffIfTheDriverWouldCallTheProgramsAllocator) {
  const VkAllocationCallbacks allocator = {nullptr, allocate_aligned, reallocate, deallocate};
  for (const auto owner : {&test::Setup::instance_allocator, &test::Setup::device_allocator}) {
    test::Setup setup = baking("always");
    setup.*owner = &allocator;
    setup.validation = false;
    testing::internal::CaptureStderr();
    Program program(setup);
    EXPECT_THAT(testing::internal::GetCapturedStderr(), HasSubstr("allocation callbacks"));
    EXPECT_EQ(Summer(program).run({3, 5, 1}), Summer::Result{});
  }
}

TEST(Baking, IsOffWithACommandThatItDoesNotFollow) {
  test::Setup setup = baking("always");
  setup.extensions = {"VK_EXT_device_generated_commands"};
  setup.validation = false;
  testing::internal::CaptureStderr();
  Program program(setup);
  const std::string messages = testing::internal::GetCapturedStderr();
  if (!program.offers(setup.extensions.front())) GTEST_SKIP() << "needs generated commands";
  EXPECT_THAT(messages, HasSubstr("nothing will be baked, as the program may use vkCmdExecuteGen"));
  EXPECT_EQ(Summer(program).run({3, 5, 1}), Summer::Result{});
}

}  // namespace
}  // namespace sinter::test
