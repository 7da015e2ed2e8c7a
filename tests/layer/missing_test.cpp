// SINTER_LOWER=missing: the features that it offers, in each way that a program may use them.
#include <gmock/gmock.h>

#include "tests/layer/lowered.hpp"

namespace sinter::test {
namespace {

using testing::Each;
using testing::ElementsAre;

constexpr VkPipelineBindPoint kGraphics = VK_PIPELINE_BIND_POINT_GRAPHICS;
constexpr VkShaderStageFlags kReader = VK_SHADER_STAGE_FRAGMENT_BIT;
constexpr VkDescriptorType kBuffer = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;

Setup missing(std::vector<std::string> extensions = {}) {
  return {.environment = {{"SINTER_LOWER", "missing"},
                          {"VK_LAYER_ENABLES",
                           "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT"}},
          .lacking = true,
          .extensions = std::move(extensions),
          .features_of_1_2 = true};
}

Pixel reddened(int steps) { return {kBackground[0] + steps, kBackground[1], kBackground[2], 255}; }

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

/// One that adds up the first float of a buffer at binding 0 of each set. An array has it last.
VkPipeline summing_pipeline(Program& program, VkPipelineLayout layout, std::uint32_t sets,
                            bool is_dual, bool is_array = false) {
  std::string declarations;
  std::string sum = "0";
  for (std::uint32_t i = 0; i < sets; ++i) {
    const std::string set = std::to_string(i);
    declarations += "layout(set = " + set + ", binding = 0) readonly buffer B" + set;
    declarations += " { float x; } b" + set + (is_array ? "[2];" : ";");
    sum += " + b" + set + (is_array ? "[1].x" : ".x");
  }
  return program.pipeline(Adder(program, layout, is_dual, sum, declarations).info);
}

VkDescriptorSetLayout make_set_layout(Program& program,
                                      const std::vector<VkDescriptorSetLayoutBinding>& bindings,
                                      VkDescriptorSetLayoutCreateFlags flags = 0,
                                      const void* chain = nullptr) {
  return program.make(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                      {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, chain, flags,
                       count_of(bindings), bindings.data()});
}

VkWriteDescriptorSet write_of(const VkDescriptorBufferInfo& range, VkDescriptorSet set = {},
                              std::uint32_t element = 0) {
  return {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
          nullptr,
          set,
          0,
          element,
          1,
          kBuffer,
          nullptr,
          &range};
}

VkDescriptorBufferInfo holding(Program& program, float value) {
  return {program.buffer({value}).handle, 0, VK_WHOLE_SIZE};
}

VkCommandBuffer secondary(Program& program, const Program::Record& record,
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

std::vector<Pixel> execute(Program& program, const std::vector<VkCommandBuffer>& secondaries) {
  return program.draw(
      [&](VkCommandBuffer commands) {
        vkCmdExecuteCommands(commands, count_of(secondaries), secondaries.data());
      },
      VK_SUBPASS_CONTENTS_SECONDARY_COMMAND_BUFFERS);
}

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

TEST(Missing, ALayoutMayUseEverySet) {
  Program program(missing());
  constexpr VkDescriptorType kType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
  const std::uint32_t count = limits_of(program).maxBoundDescriptorSets;
  // The second set is the smallest, and so the host.
  std::vector layouts(count, make_set_layout(program, {{0, kBuffer, 1, kReader},
                                                       {1, kBuffer, 1, VK_SHADER_STAGE_ALL}}));
  layouts[1] = program.set_layout(kType, kReader);
  std::vector<float> values(68);
  values[0] = 1;
  values[64] = 10;
  std::vector sets(count, program.buffer_set(layouts[0], kBuffer, values));
  // The host's own layout is gone before the layer copies it.
  const VkDescriptorSetLayoutBinding binding = {0, kType, 1, kReader};
  const VkDescriptorSetLayoutCreateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                nullptr, 0, 1, &binding};
  VkDescriptorSetLayout brief{};
  check(vkCreateDescriptorSetLayout(program.device(), &info, nullptr, &brief));
  sets[1] = program.buffer_set(brief, kType, values);
  vkDestroyDescriptorSetLayout(program.device(), brief, nullptr);
  const VkPipelineLayout layout = program.layout(layouts);
  const VkPipeline dual = summing_pipeline(program, layout, count, true);
  const VkPipeline plain = summing_pipeline(program, layout, count, false);
  const VkPipeline setless = program.pipeline(Adder(program, layout, true).info);
  const Program::Record record = [&](VkCommandBuffer commands) {
    const std::array<std::uint32_t, 2> offsets = {0, 256};
    draw_with(commands, setless);
    vkCmdBindDescriptorSets(commands, kGraphics, layout, 0, count, sets.data(), 1, offsets.data());
    for (const VkPipeline each : {dual, plain, dual}) draw_with(commands, each);
    vkCmdBindDescriptorSets(commands, kGraphics, layout, 1, 1, &sets[1], 1, &offsets[1]);
    for (const VkPipeline each : {plain, dual}) draw_with(commands, each);
  };
  const Pixel expected = reddened(1 + 5 * static_cast<int>(count) + 2 * 9);
  EXPECT_THAT(program.draw(record), Each(expected));
  EXPECT_THAT(execute(program, {secondary(program, record)}), Each(expected));
}

TEST(Missing, EverySetMayHaveAVariableCountAndBeUpdatedAfterBinding) {
  Program program(missing());
  if (!program.features_of_1_2().descriptorBindingVariableDescriptorCount) {
    GTEST_SKIP() << "needs descriptor indexing";
  }
  const VkDescriptorBindingFlags flags = VK_DESCRIPTOR_BINDING_UPDATE_AFTER_BIND_BIT |
                                         VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT |
                                         VK_DESCRIPTOR_BINDING_VARIABLE_DESCRIPTOR_COUNT_BIT;
  const VkDescriptorSetLayoutBindingFlagsCreateInfo with_flags = {
      VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO, nullptr, 1, &flags};
  const std::uint32_t count = limits_of(program).maxBoundDescriptorSets;
  const std::vector layouts(
      count,
      make_set_layout(program, {{0, kBuffer, 4, kReader}},
                      VK_DESCRIPTOR_SET_LAYOUT_CREATE_UPDATE_AFTER_BIND_POOL_BIT, &with_flags));
  const std::vector<std::uint32_t> sizes(count, 2);
  const VkDescriptorSetVariableDescriptorCountAllocateInfo with_sizes = {
      VK_STRUCTURE_TYPE_DESCRIPTOR_SET_VARIABLE_DESCRIPTOR_COUNT_ALLOCATE_INFO, nullptr, count,
      sizes.data()};
  const VkDescriptorSetAllocateInfo info = {
      VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, &with_sizes,
      program.pool({kBuffer, 4 * count}, VK_DESCRIPTOR_POOL_CREATE_UPDATE_AFTER_BIND_BIT), count,
      layouts.data()};
  std::vector<VkDescriptorSet> sets(count);
  check(vkAllocateDescriptorSets(program.device(), &info, sets.data()));
  const auto fill = [&](float value) {
    const VkDescriptorBufferInfo range = holding(program, value);
    for (const VkDescriptorSet set : sets) {
      const VkWriteDescriptorSet write = write_of(range, set, 1);
      vkUpdateDescriptorSets(program.device(), 1, &write, 0, nullptr);
    }
  };

  const VkPipelineLayout layout = program.layout(layouts);
  const VkPipeline pipeline = summing_pipeline(program, layout, count, true, /*is_array=*/true);
  const Program::Record record = [&](VkCommandBuffer commands) {
    fill(1);
    vkCmdBindDescriptorSets(commands, kGraphics, layout, 0, count, sets.data(), 0, nullptr);
    draw_with(commands, pipeline);
    fill(2);
  };
  EXPECT_THAT(program.draw(record), Each(reddened(2 * static_cast<int>(count))));
  const std::vector both = {secondary(program, record),
                            secondary(program, record, program.framebuffer())};
  fill(3);
  EXPECT_THAT(execute(program, both), Each(reddened(6 * static_cast<int>(count))));

  // This one reads the host, and no attachment.
  Adder replacer(program, layout, true, "b[1].x",
                 "layout(binding = 0, set = " + std::to_string(count - 1) +
                     ") readonly buffer B { float x; } b[2];");
  set_factors(replacer, VK_BLEND_FACTOR_SRC1_COLOR, VK_BLEND_FACTOR_ZERO);
  const VkPipeline replacing = program.pipeline(replacer.info);
  const auto row = program.draw([&](VkCommandBuffer commands) {
    vkCmdBindDescriptorSets(commands, kGraphics, layout, 0, count, sets.data(), 0, nullptr);
    draw_with(commands, replacing);
  });
  EXPECT_THAT(row, Each(Pixel{3, 0, 0, 0}));
}

TEST(Missing, ADescriptorThatIsNotYetUsedMayBeWrittenBetweenDraws) {
  Program program(missing());
  if (!program.features_of_1_2().descriptorBindingUpdateUnusedWhilePending) {
    GTEST_SKIP() << "needs descriptor indexing";
  }
  const VkDescriptorBindingFlags flags = VK_DESCRIPTOR_BINDING_UPDATE_UNUSED_WHILE_PENDING_BIT;
  const VkDescriptorSetLayoutBindingFlagsCreateInfo with_flags = {
      VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO, nullptr, 1, &flags};
  const std::uint32_t count = limits_of(program).maxBoundDescriptorSets;
  const std::vector layouts(count,
                            make_set_layout(program, {{0, kBuffer, 1, kReader}}, 0, &with_flags));
  const std::vector sets(count, program.buffer_set(layouts[0], kBuffer, {1}));
  const VkPipelineLayout layout = program.layout(layouts);
  const VkPipeline setless = program.pipeline(Adder(program, layout, true).info);
  const VkPipeline summing = summing_pipeline(program, layout, count, true);
  const VkDescriptorBufferInfo five = holding(program, 5);
  const auto row = program.draw([&](VkCommandBuffer commands) {
    vkCmdBindDescriptorSets(commands, kGraphics, layout, 0, count, sets.data(), 0, nullptr);
    draw_with(commands, setless);
    const VkWriteDescriptorSet write = write_of(five, sets[0]);
    vkUpdateDescriptorSets(program.device(), 1, &write, 0, nullptr);
    draw_with(commands, summing);
  });
  EXPECT_THAT(row, Each(reddened(1 + 5 * static_cast<int>(count))));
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

/// Calls a function of maintenance6 or its older form.
struct Pusher {
  void bind(VkCommandBuffer commands, std::span<const VkDescriptorSet> sets) const {
    const VkBindDescriptorSetsInfoKHR info = {VK_STRUCTURE_TYPE_BIND_DESCRIPTOR_SETS_INFO_KHR,
                                              nullptr,
                                              kReader,
                                              layout,
                                              0,
                                              count_of(sets),
                                              sets.data()};
    if (is_new) return call<PFN_vkCmdBindDescriptorSets2>("BindDescriptorSets2", commands, &info);
    vkCmdBindDescriptorSets(commands, kGraphics, layout, 0, count_of(sets), sets.data(), 0,
                            nullptr);
  }
  void push(VkCommandBuffer commands, const VkWriteDescriptorSet& write) const {
    const VkPushDescriptorSetInfoKHR info = {
        VK_STRUCTURE_TYPE_PUSH_DESCRIPTOR_SET_INFO_KHR, nullptr, kReader, layout, set, 1, &write};
    if (is_new) return call<PFN_vkCmdPushDescriptorSet2>("PushDescriptorSet2", commands, &info);
    call<PFN_vkCmdPushDescriptorSet>("PushDescriptorSet", commands, kGraphics, layout, set, 1U,
                                     &write);
  }
  void push(VkCommandBuffer commands, VkDescriptorUpdateTemplate update, const void* data) const {
    const VkPushDescriptorSetWithTemplateInfoKHR info = {
        VK_STRUCTURE_TYPE_PUSH_DESCRIPTOR_SET_WITH_TEMPLATE_INFO_KHR,
        nullptr,
        update,
        layout,
        set,
        data};
    if (is_new) {
      return call<PFN_vkCmdPushDescriptorSetWithTemplate2>("PushDescriptorSetWithTemplate2",
                                                           commands, &info);
    }
    call<PFN_vkCmdPushDescriptorSetWithTemplate>("PushDescriptorSetWithTemplate", commands, update,
                                                 layout, set, data);
  }
  template <class Function>
  void call(const std::string& name, auto... arguments) const {
    program.function<Function>(("vkCmd" + name + "KHR").c_str())(arguments...);
  }

  const Program& program;
  bool is_new;
  VkPipelineLayout layout;
  std::uint32_t set;
};

void push_around_lowered_draws(bool is_new) {
  const char* const extension = is_new ? "VK_KHR_maintenance6" : "VK_KHR_push_descriptor";
  auto setup = missing({"VK_KHR_push_descriptor", "VK_KHR_maintenance6"});
  setup.extensions.resize(is_new ? 2 : 1);
  // Debian's validation layer cannot pass the new functions on.
  setup.validation = !is_new;
  Program program(setup);
  if (!program.offers(extension)) GTEST_SKIP() << "needs " << extension;
  const std::uint32_t last = limits_of(program).maxBoundDescriptorSets - 1;
  std::vector layouts(last, program.set_layout(kBuffer, kReader));
  const std::vector sets(last, program.buffer_set(layouts[0], kBuffer, {1}));
  layouts.push_back(make_set_layout(program, {{0, kBuffer, 1, kReader}, {2, kBuffer, 1, kReader}},
                                    VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR));
  const Pusher pusher = {program, is_new, program.layout(layouts), last};
  // It goes on from binding 0 to binding 2.
  const VkDescriptorUpdateTemplateEntry entry = {0,       0, 2,
                                                 kBuffer, 0, 2 * sizeof(VkDescriptorBufferInfo)};
  const VkDescriptorUpdateTemplate update =
      program.make(vkCreateDescriptorUpdateTemplate, vkDestroyDescriptorUpdateTemplate,
                   {VK_STRUCTURE_TYPE_DESCRIPTOR_UPDATE_TEMPLATE_CREATE_INFO, nullptr, 0, 1, &entry,
                    VK_DESCRIPTOR_UPDATE_TEMPLATE_TYPE_PUSH_DESCRIPTORS_KHR, layouts.back(),
                    kGraphics, pusher.layout, last});
  const std::array data = {holding(program, 2), VkDescriptorBufferInfo{}, holding(program, 20)};
  const VkDescriptorBufferInfo five = holding(program, 5);
  const VkPipeline intruder = program.pipeline(Adder(program, program.layout(), true).info);
  const VkPipeline dual = summing_pipeline(program, pusher.layout, last + 1, true);
  const VkPipeline plain =
      program.pipeline(Adder(program, pusher.layout, false, "x",
                             "layout(binding = 2, set = " + std::to_string(last) +
                                 ") readonly buffer B { float x; };")
                           .info);
  const Program::Record record = [&](VkCommandBuffer commands) {
    pusher.bind(commands, sets);
    pusher.push(commands, update, data.data());
    for (const VkPipeline each : {intruder, plain, dual, intruder}) draw_with(commands, each);
    pusher.push(commands, write_of(five));
    for (const VkPipeline each : {dual, plain}) draw_with(commands, each);
  };
  const Pixel expected = reddened(2 + 2 * 20 + 2 + 5 + 2 * static_cast<int>(last));
  EXPECT_THAT(program.draw(record), Each(expected));
  EXPECT_THAT(execute(program, {secondary(program, record)}), Each(expected));
}

TEST(Missing, PushedDescriptorsOutlastLoweredDraws) { push_around_lowered_draws(false); }
TEST(Missing, SoDoThoseOfMaintenance6) { push_around_lowered_draws(true); }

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

TEST(Missing, DrawsInSlicesOfA3DImageAndInImagelessFramebuffers) {
  Program program(missing());
  const VkPipeline pipeline = program.pipeline(Adder(program, program.layout(), true).info);
  const Program::Record draw = [&](VkCommandBuffer commands) { draw_with(commands, pipeline); };
  for (const Target target : {Target{.is_slice = true}, {.is_imageless = true}, {true, true}}) {
    program.create_target(target);
    const VkCommandBuffer recorded = secondary(program, draw, program.framebuffer());
    EXPECT_THAT(execute(program, {recorded}), Each(reddened(1)));
    // The second pass loads what the program has put there since the first.
    const auto row = program.draw([&](VkCommandBuffer commands) {
      vkCmdEndRenderPass(commands);
      program.clear_and_begin_again(commands, {{0, 0.4F, 0.6F, 1}});
      draw(commands);
    });
    EXPECT_THAT(row, Each(reddened(1 - 51)));
  }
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

}  // namespace
}  // namespace sinter::test
