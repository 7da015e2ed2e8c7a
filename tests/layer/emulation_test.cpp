// SINTER_LOWER, above the layer that refuses all blending, logic ops and clip distances.
#include <gmock/gmock.h>

#include <set>
#include <sstream>

#include "tests/layer/lowered.hpp"
#include "tests/support/process.hpp"

namespace sinter::test {
namespace {

using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(Emulation, TheLackingLayerRefusesWhatItHides) {
  Program program({.sinter = false, .lacking = true});
  testing::internal::CaptureStderr();
  EXPECT_THROW(program.module(clipping_vertex()), layer::CallFailed);
  EXPECT_THROW(adding_pipeline(program, program.layout()), layer::CallFailed);
  EXPECT_THAT(testing::internal::GetCapturedStderr(),
              AllOf(HasSubstr("clip"), HasSubstr("blending")));
}

TEST(Emulation, OffersTheFeaturesOfWhatIsLowered) {
  const bool has_state3 = Program({.sinter = false}).offers("VK_EXT_extended_dynamic_state3");
  for (const std::string name : {"", "blend", "logic-op", "clip"}) {
    const Program program({.environment = {{"SINTER_LOWER", name}}, .lacking = true});
    VkPhysicalDeviceFeatures features;
    vkGetPhysicalDeviceFeatures(program.physical(), &features);
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(program.physical(), &properties);
    EXPECT_EQ(features.dualSrcBlend, name == "blend");
    EXPECT_EQ(properties.limits.maxFragmentDualSrcAttachments, name == "blend");
    EXPECT_EQ(features.logicOp, name == "logic-op");
    EXPECT_EQ(features.shaderClipDistance, name == "clip");
    EXPECT_EQ(properties.limits.maxClipDistances, name == "clip" ? 8U : 0U);
    EXPECT_EQ(program.offers("VK_EXT_extended_dynamic_state3"),
              has_state3 && (name.empty() || name == "clip"));
    EXPECT_EQ(program.offers("VK_EXT_graphics_pipeline_library"), name.empty());
  }
}

TEST(Emulation, LeavesToTheDeviceWhatAShaderWouldGetWrong) {
  Program program({.environment = kLowered.environment, .validation = false});
  Graphics early(program.layout(), program.render_pass());
  add_stages(program, early, fragment_shader("layout(early_fragment_tests) in;", kSmallColor),
             clipping_vertex());
  program.pipeline(early.info);

  Graphics smooth(program.layout(), program.render_pass());
  add_stages(program, smooth, fragment_shader("", kSmallColor));
  set_factors(smooth, VK_BLEND_FACTOR_SRC_ALPHA, VK_BLEND_FACTOR_ONE);
  const VkPipelineRasterizationLineStateCreateInfoEXT lines = {
      VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_LINE_STATE_CREATE_INFO_EXT, nullptr,
      VK_LINE_RASTERIZATION_MODE_RECTANGULAR_SMOOTH_EXT};
  VkPipelineRasterizationStateCreateInfo raster = *smooth.info.pRasterizationState;
  raster.pNext = &lines;
  smooth.info.pRasterizationState = &raster;
  program.pipeline(smooth.info);
  EXPECT_THAT(program.report(), ElementsAre(kNotLowered, kNotLowered));
}

TEST(Emulation, BlendsInARenderPass) {
  Program program(kLowered);
  const VkPipeline pipeline = adding_pipeline(program, program.layout());
  const auto row = program.draw([&](VkCommandBuffer commands) {
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    vkCmdDraw(commands, 3, 2, 0, 0);
  });
  EXPECT_THAT(row, Each(kAddedTwice));
  EXPECT_THAT(program.report(), ElementsAre(lowered("blend")));
}

TEST(Emulation, BlendsInDynamicRenderingOrHidesIt) {
  const bool has_local_read =
      Program({.sinter = false}).offers("VK_KHR_dynamic_rendering_local_read");
  Program program(kLowered);
  ASSERT_EQ(program.offers("VK_KHR_dynamic_rendering"), has_local_read);
  if (!has_local_read) return;
  const VkPipelineRenderingCreateInfo formats = {VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                                 nullptr, 0, 1, &Program::kFormat};
  Graphics graphics(program.layout(), {});
  graphics.info.pNext = &formats;
  add_stages(program, graphics, fragment_shader("", kSmallColor));
  set_factors(graphics, VK_BLEND_FACTOR_ONE, VK_BLEND_FACTOR_ONE);
  const VkPipeline pipeline = program.pipeline(graphics.info);
  const auto row = program.draw_dynamically([&](VkCommandBuffer commands) {
    draw_with(commands, pipeline);
    draw_with(commands, pipeline);
  });
  EXPECT_THAT(row, Each(kAddedTwice));
}

TEST(Emulation, EachDrawHasItsOwnBlendConstants) {
  Program program(kLowered);
  Graphics graphics(program.layout(), program.render_pass());
  add_stages(program, graphics, fragment_shader("", "color = vec4(1);"));
  set_factors(graphics, VK_BLEND_FACTOR_CONSTANT_COLOR, VK_BLEND_FACTOR_ONE);
  graphics.blend.blendConstants[2] = 7.0F / 255;
  const VkPipeline fixed = program.pipeline(graphics.info);
  graphics.make_dynamic(VK_DYNAMIC_STATE_BLEND_CONSTANTS);
  const VkPipeline dynamic = program.pipeline(graphics.info);

  const auto row = program.draw([&](VkCommandBuffer commands) {
    draw_with(commands, fixed);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, dynamic);
    // More sets than one pool holds.
    for (int i = 0; i < 150; ++i) {
      std::array<float, 4> constants{};
      constants[i % 3 == 0] = 1.0F / 255;
      vkCmdSetBlendConstants(commands, constants.data());
      vkCmdDraw(commands, 3, 1, 0, 0);
    }
  });
  EXPECT_THAT(row, Each(Pixel{51 + 100, 102 + 50, 153 + 7, 255}));
}

TEST(Emulation, TheDeviceSeesNoSecondSourceThatBlendingDoesNotUse) {
  for (const bool blends : {false, true}) {
    Program program(kLowered);
    Graphics graphics(program.layout(), program.render_pass());
    add_stages(
        program, graphics,
        fragment_shader("layout(location = 0, index = 1) out vec4 second;",
                        "color.r = 1; second = vec4(0, 0.5, 0, 0.5); color.gba = 2 * second.rba;"));
    if (blends) set_factors(graphics, VK_BLEND_FACTOR_SRC_ALPHA, VK_BLEND_FACTOR_ZERO);
    EXPECT_THAT(program.draw(program.pipeline(graphics.info)), Each(Pixel{255, 0, 0, 255}));
    EXPECT_THAT(program.sent("frag"), testing::Not(HasSubstr(" Index 1")));
  }
}

TEST(Emulation, BlendsWithASecondSource) {
  Program program(kLowered);
  Graphics graphics(program.layout(), program.render_pass());
  add_stages(program, graphics,
             fragment_shader("layout(location = 0, index = 1) out vec4 second;",
                             "color = vec4(0.2); second = vec4(1, 0, 1, 0);"));
  set_factors(graphics, VK_BLEND_FACTOR_ONE, VK_BLEND_FACTOR_SRC1_COLOR);
  EXPECT_THAT(program.draw(program.pipeline(graphics.info)), Each(Pixel{102, 51, 204, 51}));
}

TEST(Emulation, ALogicOpTakesThePlaceOfBlending) {
  Program program(kLowered);
  Graphics graphics(program.layout(), program.render_pass());
  add_stages(program, graphics, fragment_shader("", kSmallColor));
  set_factors(graphics, VK_BLEND_FACTOR_ZERO, VK_BLEND_FACTOR_ZERO);
  graphics.blend.logicOpEnable = VK_TRUE;
  graphics.blend.logicOp = VK_LOGIC_OP_XOR;
  EXPECT_THAT(program.draw(program.pipeline(graphics.info)),
              Each(Pixel{51 ^ 10, 102 ^ 20, 153 ^ 30, 255}));
  EXPECT_THAT(program.report(), ElementsAre(lowered("logic-op")));
}

TEST(Emulation, Clips) {
  Program program(kLowered);
  Graphics graphics(program.layout(), program.render_pass());
  add_stages(program, graphics, fragment_shader("", kSmallColor), clipping_vertex());
  const Pixel drawn = {10, 20, 30, 0};
  EXPECT_THAT(program.draw(program.pipeline(graphics.info)),
              ElementsAre(kBackground, kBackground, drawn, drawn));
  EXPECT_THAT(program.report(), ElementsAre(lowered("clip")));
}

TEST(Emulation, ACentreOnAPlaneIsClippedAsTheDeviceWouldClipIt) {
  for (const bool is_lowered : {false, true}) {
    Program program(
        {.environment = kLowered.environment, .sinter = is_lowered, .lacking = is_lowered});
    const auto row = [&](const std::string& distance) {
      Graphics graphics(program.layout(), program.render_pass());
      add_stages(program, graphics, fragment_shader("", kSmallColor),
                 vertex_shader("", "gl_ClipDistance[0] = (" + distance + ") / 3;"));
      return program.draw(program.pipeline(graphics.info));
    };
    const Pixel drawn = {10, 20, 30, 0};
    EXPECT_THAT(row("position.x + 0.25"), ElementsAre(kBackground, drawn, drawn, drawn));
    EXPECT_THAT(row("-position.x - 0.25"),
                ElementsAre(drawn, kBackground, kBackground, kBackground));
    EXPECT_THAT(row("position.y + 0.75"), Each(drawn));
    EXPECT_THAT(row("-position.y - 0.75"), Each(kBackground));
  }
}

TEST(Emulation, ClipsAShaderThatOmitsTheCapability) {
  const Words vertex =
      assemble(read_file(SINTER_TEST_DIR "/clip-without-capability.spvasm"), "vulkan1.1");
  Program program(kLowered);
  Graphics graphics(program.layout(), program.render_pass());
  add_stages(program, graphics, fragment_shader("", kSmallColor), vertex);
  EXPECT_THAT(program.draw(program.pipeline(graphics.info)),
              ElementsAre(kBackground, kBackground, Pixel{10, 20, 30, 0}, Pixel{10, 20, 30, 0}));
  EXPECT_THAT(program.report(), ElementsAre(lowered("clip")));
}

TEST(Emulation, ClipsBeforeEarlyTestsOnADeviceThatCannot) {
  Program program(kLowered);
  Graphics graphics(program.layout(), program.render_pass());
  add_stages(program, graphics, fragment_shader("layout(early_fragment_tests) in;", kSmallColor),
             clipping_vertex());
  EXPECT_THAT(program.draw(program.pipeline(graphics.info)),
              ElementsAre(kBackground, kBackground, Pixel{10, 20, 30, 0}, Pixel{10, 20, 30, 0}));
}

TEST(Emulation, AComputeShaderMayShareAModuleThatClips) {
  std::string text = read_file(SINTER_TEST_DIR "/clip-without-capability.spvasm");
  text.insert(text.find("OpMemoryModel"), "OpCapability ClipDistance\n");
  text.insert(text.find("OpDecorate"),
              "OpEntryPoint GLCompute %work \"work\"\nOpExecutionMode %work LocalSize 1 1 1\n");
  text += "%work = OpFunction %void None %signature\n%2 = OpLabel\nOpReturn\nOpFunctionEnd\n";
  Program program(kLowered);
  VkComputePipelineCreateInfo info = {
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0,
                VK_SHADER_STAGE_COMPUTE_BIT, program.module(assemble(text, "vulkan1.1")), "work"},
      .layout = program.layout()};
  EXPECT_NO_THROW(program.pipeline(info));

  // The device has only a stand-in for the module, so this cannot go down untouched.
  info.stage.pName = "absent";
  testing::internal::CaptureStderr();
  EXPECT_THROW(program.pipeline(info), layer::CallFailed);
  EXPECT_THAT(testing::internal::GetCapturedStderr(), HasSubstr("cannot emulate"));
}

TEST(Emulation, ClipsWithoutAFragmentShader) {
  Program program(kLowered);
  Graphics graphics(program.layout(), program.render_pass());
  graphics.add_stage(VK_SHADER_STAGE_VERTEX_BIT, program.module(clipping_vertex()));
  graphics.attachment.colorWriteMask = 0;
  const VkPipeline pipeline = program.pipeline(graphics.info);
  const VkQueryPool pool = program.make(
      vkCreateQueryPool, vkDestroyQueryPool,
      {VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, nullptr, 0, VK_QUERY_TYPE_OCCLUSION, 1});
  program.submit([&](VkCommandBuffer commands) { vkCmdResetQueryPool(commands, pool, 0, 1); });
  program.draw([&](VkCommandBuffer commands) {
    vkCmdBeginQuery(commands, pool, 0, VK_QUERY_CONTROL_PRECISE_BIT);
    draw_with(commands, pipeline);
    vkCmdEndQuery(commands, pool, 0);
  });
  std::uint32_t samples = 0;
  check(vkGetQueryPoolResults(program.device(), pool, 0, 1, 4, &samples, 4,
                              VK_QUERY_RESULT_WAIT_BIT));
  EXPECT_EQ(samples, Program::kSize * Program::kSize / 2);
}

TEST(Emulation, TheProgramsSetsOutlastADrawThatBlends) {
  Program program(kLowered);
  constexpr VkDescriptorType kType = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC;
  const VkDescriptorSetLayout set_layout = program.set_layout(kType, VK_SHADER_STAGE_FRAGMENT_BIT);
  // The second set is read 256 bytes in.
  std::vector<float> values(68);
  values[0] = values[65] = 0.2F;
  const std::array sets = {program.buffer_set(set_layout, kType, values),
                           program.buffer_set(set_layout, kType, values)};
  const std::array<std::uint32_t, 2> offsets = {0, 256};
  Graphics graphics(program.layout({set_layout, set_layout}), program.render_pass());
  add_stages(program, graphics,
             fragment_shader("layout(set = 0, binding = 0) uniform A { vec4 a; };"
                             "layout(set = 1, binding = 0) uniform B { vec4 b; };",
                             "color = a + b;"));
  const VkPipeline reader = program.pipeline(graphics.info);
  const VkPipeline blender = adding_pipeline(program, program.layout());

  const auto row = program.draw([&](VkCommandBuffer commands) {
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, graphics.info.layout, 0, 2,
                            sets.data(), 2, offsets.data());
    for (const VkPipeline pipeline : {blender, reader, blender}) draw_with(commands, pipeline);
  });
  EXPECT_THAT(row, Each(Pixel{61, 71, 30, 0}));
}

TEST(Emulation, TheDeviceBlendsWhereTheLimitsLeaveNoRoom) {
  Program program({.environment = {{"SINTER_LOWER", "blend"}}, .validation = false});
  const std::uint32_t most =
      limits_of(Program({.sinter = false})).maxPerStageDescriptorInputAttachments;
  const VkDescriptorSetLayoutBinding binding = {0, VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT, most,
                                                VK_SHADER_STAGE_FRAGMENT_BIT};
  const VkDescriptorSetLayout set =
      program.make(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                   {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0, 1, &binding});
  EXPECT_THAT(program.draw(adding_pipeline(program, program.layout({set}))),
              Each(Pixel{61, 122, 183, 255}));
  EXPECT_THAT(program.report(), ElementsAre(kNotLowered));
}

/// Writing a module and reading it again may change the order of what is independent.
std::multiset<std::string> sorted_without_ids(const std::string& text) {
  std::multiset<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) {
    std::istringstream words(line);
    std::string kept;
    for (std::string word; words >> word;) kept += word.starts_with('%') ? "% " : word + " ";
    lines.insert(kept);
  }
  return lines;
}

TEST(Emulation, TheCommandLineRepeatsADump) {
  Program program(kLowered);
  Graphics graphics(program.layout(), program.render_pass());
  add_stages(program, graphics, fragment_shader("", kSmallColor), clipping_vertex());
  set_factors(graphics, VK_BLEND_FACTOR_CONSTANT_ALPHA, VK_BLEND_FACTOR_ONE_MINUS_SRC_COLOR);
  graphics.make_dynamic(VK_DYNAMIC_STATE_BLEND_CONSTANTS);
  graphics.attachment.colorWriteMask = VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_A_BIT;
  program.pipeline(graphics.info);

  const std::filesystem::path dump = program.dump();
  const Finished done =
      run_program({SINTER_PROGRAM, "link", dump / "prepared/shader.vert.spv",
                   dump / "prepared/shader.frag.spv", "--prune-unused", "--layout",
                   dump / "layout.json", "--state", dump / "state.json", "-o", dump / "again/"});
  ASSERT_EQ(done.status, 0) << done.err;
  for (const std::string stage : {"vert", "frag"}) {
    const Words again = read_words(dump / "again" / ("shader." + stage + ".spv"));
    EXPECT_EQ(sorted_without_ids(disassemble(again)), sorted_without_ids(program.sent(stage)));
  }
}

}  // namespace
}  // namespace sinter::test
