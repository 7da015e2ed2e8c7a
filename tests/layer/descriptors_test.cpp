// The program's descriptor sets, around draws that bind one of the layer's.
#include <gmock/gmock.h>

#include "tests/layer/missing.hpp"

namespace sinter::test {
namespace {

using testing::Each;
using testing::ElementsAre;

constexpr VkPipelineBindPoint kGraphics = VK_PIPELINE_BIND_POINT_GRAPHICS;
constexpr VkDescriptorType kBuffer = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;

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

/// As many sets as a layout may have, each of two buffers that may be updated after binding.
struct LateSets {
  explicit LateSets(Program& program)
      : count(limits_of(program).maxBoundDescriptorSets), sets(count) {
    const VkDescriptorBindingFlags flags = VK_DESCRIPTOR_BINDING_UPDATE_AFTER_BIND_BIT |
                                           VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT |
                                           VK_DESCRIPTOR_BINDING_VARIABLE_DESCRIPTOR_COUNT_BIT;
    const VkDescriptorSetLayoutBindingFlagsCreateInfo with_flags = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO, nullptr, 1, &flags};
    layouts.assign(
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
    check(vkAllocateDescriptorSets(program.device(), &info, sets.data()));
  }

  std::uint32_t count;
  std::vector<VkDescriptorSetLayout> layouts;
  std::vector<VkDescriptorSet> sets;
};

TEST(Missing, EverySetMayHaveAVariableCountAndBeUpdatedAfterBinding) {
  Program program(missing());
  if (!program.features_of_1_2().descriptorBindingVariableDescriptorCount) {
    GTEST_SKIP() << "needs descriptor indexing";
  }
  const LateSets late(program);
  const std::uint32_t count = late.count;
  const std::vector<VkDescriptorSet>& sets = late.sets;
  const auto fill = [&](float value) {
    const VkDescriptorBufferInfo range = holding(program, value);
    for (const VkDescriptorSet set : sets) {
      const VkWriteDescriptorSet write = write_of(range, set, 1);
      vkUpdateDescriptorSets(program.device(), 1, &write, 0, nullptr);
    }
  };

  const VkPipelineLayout layout = program.layout(late.layouts);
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

// An earlier submission of the same command buffer may be reading the others.
TEST(Missing, OnlyWhatTheProgramHasWrittenIsCopiedAgain) {
  Program program(spied("copy"));
  if (!program.features_of_1_2().descriptorBindingVariableDescriptorCount) {
    GTEST_SKIP() << "needs descriptor indexing";
  }
  const LateSets late(program);
  const VkDescriptorSet host = late.sets.back();
  const auto write = [&](VkDescriptorSet set, std::uint32_t element, float value) {
    const VkDescriptorBufferInfo range = holding(program, value);
    const VkWriteDescriptorSet one = write_of(range, set, element);
    vkUpdateDescriptorSets(program.device(), 1, &one, 0, nullptr);
  };
  for (const VkDescriptorSet set : late.sets) write(set, 1, 0);
  const VkPipelineLayout layout = program.layout(late.layouts);
  const VkPipeline pipeline =
      summing_pipeline(program, layout, late.count, true, /*is_array=*/true);
  const Program::Record record = [&](VkCommandBuffer commands) {
    vkCmdBindDescriptorSets(commands, kGraphics, layout, 0, late.count, late.sets.data(), 0,
                            nullptr);
    draw_with(commands, pipeline);
  };
  const VkCommandBuffer recorded = secondary(program, record, program.framebuffer());
  const auto copies_to_add = [&](int steps) {
    return trace([&] { EXPECT_THAT(execute(program, {recorded}), Each(reddened(steps))); });
  };
  // Each line has the first element and the count.
  EXPECT_THAT(copies_to_add(0), ElementsAre("copy 0 2"));
  EXPECT_THAT(copies_to_add(0), ElementsAre());
  write(host, 1, 3);
  EXPECT_THAT(copies_to_add(3), ElementsAre("copy 1 1"));
  write(host, 0, 5);
  EXPECT_THAT(copies_to_add(3), ElementsAre("copy 0 1"));

  const VkCopyDescriptorSet copy = {
      VK_STRUCTURE_TYPE_COPY_DESCRIPTOR_SET, nullptr, host, 0, 0, host, 0, 1, 1};
  vkUpdateDescriptorSets(program.device(), 0, nullptr, 1, &copy);
  EXPECT_THAT(copies_to_add(5), ElementsAre("copy 1 1"));

  const VkDescriptorUpdateTemplateEntry entry = {0, 1, 1, kBuffer};
  const VkDescriptorUpdateTemplate update =
      program.make(vkCreateDescriptorUpdateTemplate, vkDestroyDescriptorUpdateTemplate,
                   {VK_STRUCTURE_TYPE_DESCRIPTOR_UPDATE_TEMPLATE_CREATE_INFO, nullptr, 0, 1, &entry,
                    VK_DESCRIPTOR_UPDATE_TEMPLATE_TYPE_DESCRIPTOR_SET, late.layouts.back()});
  const VkDescriptorBufferInfo seven = holding(program, 7);
  vkUpdateDescriptorSetWithTemplate(program.device(), host, update, &seven);
  EXPECT_THAT(copies_to_add(7), ElementsAre("copy 1 1"));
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

}  // namespace
}  // namespace sinter::test
