// How the layer copies and changes a program's structures, and keeps track of its objects.
#include "layer/registry.hpp"
#include "tests/layer/lowered.hpp"

namespace sinter::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr Pixel kAddedOnce = {61, 122, 183, 255};
constexpr VkImageLayout kLayout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
constexpr VkPipelineStageFlags kOutput = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;

TEST(Structures, NeverWritesToTheProgramsFeatures) {
  const Program program(kLowered);
  // These are in memory that cannot be written, and each needs changing but the second.
  static constexpr VkPhysicalDeviceRasterizationOrderAttachmentAccessFeaturesEXT kOrder = {
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RASTERIZATION_ORDER_ATTACHMENT_ACCESS_FEATURES_EXT};
  static const VkPhysicalDeviceVulkan12Features kOther = {
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
      const_cast<void*>(static_cast<const void*>(&kOrder))};
  static const VkPhysicalDeviceFeatures2 kCore = {
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
      const_cast<VkPhysicalDeviceVulkan12Features*>(&kOther),
      {.logicOp = VK_TRUE}};
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue = {
      VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, 0, 1, &priority};
  const VkDeviceCreateInfo info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &kCore, 0, 1, &queue};
  VkDevice device{};
  ASSERT_EQ(vkCreateDevice(program.physical(), &info, nullptr, &device), VK_SUCCESS);
  vkDestroyDevice(device, nullptr);
}

TEST(Structures, AnUnknownOneIsNeverCopied) {
  Program program({.environment = kLowered.environment, .validation = false});
  const Words code = vertex_shader();
  const VkShaderModuleCreateInfo module = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0,
                                           code.size() * 4, code.data()};
  const VkBaseInStructure unknown = {kUnknownType,
                                     reinterpret_cast<const VkBaseInStructure*>(&module)};
  Graphics graphics(program.layout(), program.render_pass());
  graphics.add_stage(VK_SHADER_STAGE_VERTEX_BIT, {});
  graphics.stages[0].pNext = &unknown;
  graphics.add_stage(VK_SHADER_STAGE_FRAGMENT_BIT,
                     program.module(fragment_shader("", kSmallColor)));
  EXPECT_THAT(program.draw(program.pipeline(graphics.info)), Each(Pixel{10, 20, 30, 0}));
  EXPECT_THAT(program.report(), ElementsAre(HasSubstr("the layer does not know")));

  const VkFramebufferAttachmentsCreateInfo images = {
      VK_STRUCTURE_TYPE_FRAMEBUFFER_ATTACHMENTS_CREATE_INFO};
  const VkBaseInStructure before = {kUnknownType,
                                    reinterpret_cast<const VkBaseInStructure*>(&images)};
  testing::internal::CaptureStderr();
  EXPECT_THROW(program.make(vkCreateFramebuffer, vkDestroyFramebuffer,
                            {VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO, &before,
                             VK_FRAMEBUFFER_CREATE_IMAGELESS_BIT, program.render_pass()}),
               layer::CallFailed);
  EXPECT_THAT(testing::internal::GetCapturedStderr(), HasSubstr("newer than"));
}

TEST(Structures, CompatibleRenderPassesStayCompatible) {
  Program program(kLowered);
  // The program's own render pass, with an unused input attachment.
  const VkAttachmentReference unused = {VK_ATTACHMENT_UNUSED, VK_IMAGE_LAYOUT_GENERAL};
  const VkAttachmentReference color = {0, kLayout};
  const VkAttachmentDescription attachment = {.format = Program::kFormat,
                                              .samples = VK_SAMPLE_COUNT_1_BIT,
                                              .initialLayout = kLayout,
                                              .finalLayout = kLayout};
  const VkSubpassDescription subpass = {0, VK_PIPELINE_BIND_POINT_GRAPHICS, 1, &unused, 1, &color};
  const VkSubpassDependency dependency = {
      VK_SUBPASS_EXTERNAL, 0, kOutput, kOutput, 0, VK_ACCESS_COLOR_ATTACHMENT_READ_BIT};
  Graphics graphics(program.layout(),
                    program.make(vkCreateRenderPass, vkDestroyRenderPass,
                                 {VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO, nullptr, 0, 1,
                                  &attachment, 1, &subpass, 1, &dependency}));
  add_stages(program, graphics, fragment_shader("", kSmallColor));
  set_factors(graphics, VK_BLEND_FACTOR_ONE, VK_BLEND_FACTOR_ONE);
  EXPECT_THAT(program.draw(program.pipeline(graphics.info)), Each(kAddedOnce));
  EXPECT_THAT(program.sent("frag"), HasSubstr("InputAttachmentIndex 0"));
}

TEST(Structures, ADependencyOfEitherWidthCoversTheShadersReads) {
  const auto create = [](Program& program, bool is_wide) {
    const VkMemoryBarrier2 wide = {VK_STRUCTURE_TYPE_MEMORY_BARRIER_2, nullptr, kOutput, 0, kOutput,
                                   VK_ACCESS_COLOR_ATTACHMENT_READ_BIT};
    VkSubpassDependency2 dependency = {VK_STRUCTURE_TYPE_SUBPASS_DEPENDENCY_2, &wide,
                                       VK_SUBPASS_EXTERNAL};
    if (!is_wide) {
      dependency.pNext = nullptr;
      dependency.srcStageMask = dependency.dstStageMask = kOutput;
      dependency.dstAccessMask = VK_ACCESS_COLOR_ATTACHMENT_READ_BIT;
    }
    const VkAttachmentDescription2 attachment = {
        .sType = VK_STRUCTURE_TYPE_ATTACHMENT_DESCRIPTION_2,
        .format = Program::kFormat,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .initialLayout = kLayout,
        .finalLayout = kLayout};
    const VkAttachmentReference2 color = {VK_STRUCTURE_TYPE_ATTACHMENT_REFERENCE_2, nullptr, 0,
                                          kLayout};
    const VkSubpassDescription2 subpass = {.sType = VK_STRUCTURE_TYPE_SUBPASS_DESCRIPTION_2,
                                           .colorAttachmentCount = 1,
                                           .pColorAttachments = &color};
    program.make(vkCreateRenderPass2, vkDestroyRenderPass,
                 {VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO_2, nullptr, 0, 1, &attachment, 1,
                  &subpass, 1, &dependency});
  };
  auto setup = kLowered;
  setup.extensions = {"VK_KHR_synchronization2"};
  Program program(setup);
  // The lacking layer refuses a dependency that does not.
  EXPECT_NO_THROW(create(program, false));
  EXPECT_NO_THROW(create(program, true));
}

TEST(Structures, BlendStateIsIgnoredWithoutAColorFormat) {
  Program program({.environment = kLowered.environment,
                   .validation = false,
                   .extensions = kLowered.extensions});
  if (!program.offers("VK_KHR_dynamic_rendering")) {
    GTEST_SKIP() << "needs VK_KHR_dynamic_rendering_local_read";
  }
  const VkFormat none = VK_FORMAT_UNDEFINED;
  const VkPipelineRenderingCreateInfo formats = {VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                                 nullptr, 0, 1, &none};
  Graphics graphics(program.layout(), {});
  graphics.info.pNext = &formats;
  add_stages(program, graphics, fragment_shader("", kSmallColor));
  // Reading this state would crash.
  graphics.blend.pAttachments = nullptr;
  program.pipeline(graphics.info);
  EXPECT_THAT(program.report(), ElementsAre(HasSubstr(R"("lowered":[])")));
}

TEST(Structures, AnAddedStageGivesNoFeedback) {
  auto setup = kLowered;
  setup.extensions = {"VK_EXT_pipeline_creation_feedback"};
  Program program(setup);
  VkPipelineCreationFeedback whole{};
  std::array<VkPipelineCreationFeedback, 2> stages = {{{7, 7}, {7, 7}}};
  const VkPipelineCreationFeedbackCreateInfo feedback = {
      VK_STRUCTURE_TYPE_PIPELINE_CREATION_FEEDBACK_CREATE_INFO, nullptr, &whole, 1, stages.data()};
  Graphics graphics(program.layout(), program.render_pass());
  graphics.info.pNext = &feedback;
  graphics.add_stage(VK_SHADER_STAGE_VERTEX_BIT, program.module(clipping_vertex()));
  program.pipeline(graphics.info);
  EXPECT_EQ(stages[0].flags, 0U);
  EXPECT_EQ(stages[1].flags, 7U);
  EXPECT_EQ(feedback.pipelineStageCreationFeedbackCount, 1U);
}

TEST(Registry, AHandleThatTwoObjectsShareOutlastsTheFirst) {
  layer::Registry<int, char> registry;
  registry.add(1, std::make_shared<char>('a'));
  registry.add(1, std::make_shared<char>('a'));
  registry.remove(1);
  EXPECT_THAT(registry.find(1), testing::Pointee('a'));
  registry.remove(1);
  EXPECT_EQ(registry.find(1), nullptr);
}

}  // namespace
}  // namespace sinter::test
