// Colour images, whose usage and layouts are not what the program says while blending is lowered.
#include <gmock/gmock.h>

#include "tests/layer/missing.hpp"

namespace sinter::test {
namespace {

using testing::Each;
using testing::ElementsAre;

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

TEST(Missing, ViewsOfSlicesShareTheMemoryOfTheirStandIns) {
  Program program(spied("allocate"));
  const VkPipeline pipeline = program.pipeline(Adder(program, program.layout(), true).info);
  const auto allocations = trace([&] {
    for (int i = 0; i < 7; ++i) program.create_target({.is_slice = true});
  });
  // The program makes two for each target, and the layer has room for 1, 2 and 4.
  EXPECT_THAT(allocations, testing::SizeIs(2 * 7 + 3));
  EXPECT_THAT(program.draw(pipeline), Each(reddened(1)));
}

std::string transition(VkImageLayout from, VkImageLayout to) {
  std::ostringstream line;
  line << "barrier " << from << ' ' << to;
  return line.str();
}

TEST(Missing, AnImageIsSharedInTheLayoutThatTheProgramNames) {
  Program program(spied("barrier", {"VK_KHR_synchronization2"}));
  const VkPipeline pipeline = program.pipeline(Adder(program, program.layout(), true).info);
  static constexpr VkImageLayout kNamed = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
  static constexpr VkImageLayout kReal = VK_IMAGE_LAYOUT_GENERAL;
  const auto transfer = [&]<class Barrier>(VkCommandBuffer commands, Barrier barrier, bool is_out) {
    barrier.oldLayout = barrier.newLayout = kNamed;
    (is_out ? barrier.dstQueueFamilyIndex : barrier.srcQueueFamilyIndex) = VK_QUEUE_FAMILY_EXTERNAL;
    barrier.image = program.image();
    barrier.subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
    if constexpr (std::is_same_v<Barrier, VkImageMemoryBarrier>) {
      vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT,
                           VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, 0, 0, nullptr, 0, nullptr, 1,
                           &barrier);
    } else {
      const VkDependencyInfo info = {.sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
                                     .imageMemoryBarrierCount = 1,
                                     .pImageMemoryBarriers = &barrier};
      program.function<PFN_vkCmdPipelineBarrier2>("vkCmdPipelineBarrier2KHR")(commands, &info);
    }
  };
  const auto lend = [&](auto barrier) {
    const Program::Record out_and_back = [&](VkCommandBuffer commands) {
      EXPECT_THAT(trace([&] { transfer(commands, barrier, true); }),
                  ElementsAre(transition(kReal, kNamed), transition(kNamed, kNamed)));
      EXPECT_THAT(trace([&] { transfer(commands, barrier, false); }),
                  ElementsAre(transition(kNamed, kNamed), transition(kNamed, kReal)));
    };
    const Program::Record draw = [&](VkCommandBuffer commands) { draw_with(commands, pipeline); };
    EXPECT_THAT(program.draw(draw, VK_SUBPASS_CONTENTS_INLINE, out_and_back), Each(reddened(1)));
  };
  lend(VkImageMemoryBarrier{VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER});
  lend(VkImageMemoryBarrier2{VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2});
}

TEST(Missing, AFormatQueryIsAboutTheImageThatWouldBeCreated) {
  const auto usages_sent = [](const Program& program, VkImageUsageFlags usage,
                              VkImageCreateFlags flags) {
    const VkPhysicalDeviceImageFormatInfo2 info = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_IMAGE_FORMAT_INFO_2,
        nullptr,
        Program::kFormat,
        VK_IMAGE_TYPE_3D,
        VK_IMAGE_TILING_OPTIMAL,
        usage,
        flags};
    VkImageFormatProperties2 answer = {VK_STRUCTURE_TYPE_IMAGE_FORMAT_PROPERTIES_2};
    return trace([&] {
      check(vkGetPhysicalDeviceImageFormatProperties(program.physical(), info.format, info.type,
                                                     info.tiling, usage, flags,
                                                     &answer.imageFormatProperties));
      check(vkGetPhysicalDeviceImageFormatProperties2(program.physical(), &info, &answer));
    });
  };
  const auto both_are = [](VkImageUsageFlags usage) {
    const std::string line = std::string("usage ").append(std::to_string(usage));
    return ElementsAre(line, line);
  };
  constexpr VkImageUsageFlags kColor = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
  constexpr VkImageUsageFlags kRead = kColor | VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT;
  auto setup = spied("usage");
  const Program program(setup);
  EXPECT_THAT(usages_sent(program, VK_IMAGE_USAGE_SAMPLED_BIT, 0),
              both_are(VK_IMAGE_USAGE_SAMPLED_BIT));
  EXPECT_THAT(usages_sent(program, kColor, 0), both_are(kRead));
  EXPECT_THAT(usages_sent(program, kColor, VK_IMAGE_CREATE_2D_ARRAY_COMPATIBLE_BIT),
              both_are(kRead | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT));
  setup.environment["SINTER_LOWER"] = "clip";
  EXPECT_THAT(usages_sent(Program(setup), kColor, 0), both_are(kColor));
}

}  // namespace
}  // namespace sinter::test
