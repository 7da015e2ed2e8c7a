// Each way of giving Vulkan a shader, the settings, the report and the dump.
#include <gmock/gmock.h>

#include "tests/layer/samples.hpp"

namespace sinter::test {
namespace {

using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::SizeIs;

constexpr VkShaderStageFlagBits kVertex = VK_SHADER_STAGE_VERTEX_BIT;
constexpr VkShaderStageFlagBits kFragment = VK_SHADER_STAGE_FRAGMENT_BIT;
constexpr VkDescriptorType kStorage = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
const auto kCompiled = HasSubstr(R"("result":"compiled")");
const auto kLinked = HasSubstr(R"("linked":true)");
const Setup kWithLibraries = {
    .extensions = {"VK_KHR_pipeline_library", "VK_EXT_graphics_pipeline_library"}};

TEST(Layer, FreezesSpecializationConstants) {
  const struct {
    float scale = 2.5F;
    VkBool32 negates = VK_TRUE;
  } values;
  const std::array<VkSpecializationMapEntry, 3> entries = {{{4, 0, 4}, {9, 4, 4}, {77, 0, 4}}};
  const VkSpecializationInfo constants = {count_of(entries), entries.data(), sizeof values,
                                          &values};
  Program program;
  const Words code = compute_shader(R"(layout(constant_id = 4) const float kScale = 1;
                                       layout(constant_id = 9) const bool kNegates = false;
                                       layout(constant_id = 5) const int kLane = 2;)",
                                    "data[kLane] *= kNegates ? -kScale : kScale;");
  EXPECT_THAT(compute(program, code, &constants), ElementsAre(1, 2, -7.5F, 4));
  EXPECT_THAT(program.report(), ElementsAre(AllOf(kCompiled, HasSubstr(R"("kind":"compute")"))));
  EXPECT_THAT(program.sent("comp"), Not(HasSubstr("SpecConstant")));
}

TEST(Layer, LinksStages) {
  Program program;
  EXPECT_THAT(program.draw(tint_pipeline(program)), Each(kTint));
  EXPECT_THAT(program.report(),
              ElementsAre(AllOf(kCompiled, kLinked, HasSubstr(R"("lowered":[])"))));
  EXPECT_THAT(program.sent("vert"), Not(HasSubstr("Location")));
  EXPECT_EQ(read_words(program.dump() / "before/shader.vert.spv"), tint_vertex());
}

TEST(Layer, MovesAReadOfPushConstantsOnlyWhereTheLayoutAllows) {
  for (const VkShaderStageFlags stages : {VK_SHADER_STAGE_VERTEX_BIT, VK_SHADER_STAGE_ALL}) {
    Program program;
    const std::array tint = {1.0F, 0.2F, 0.0F, 0.4F};
    const VkPushConstantRange range = {stages, 0, sizeof tint};
    Graphics graphics(program.make(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                                   {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                    .pushConstantRangeCount = 1,
                                    .pPushConstantRanges = &range}),
                      program.render_pass());
    graphics.add_stage(
        kVertex,
        program.module(vertex_shader(
            "layout(push_constant) uniform U { vec4 given; }; layout(location = 3) out vec4 tint;",
            "tint = given;")));
    graphics.add_stage(kFragment, program.module(tint_fragment()));
    const VkPipeline pipeline = program.pipeline(graphics.info);
    const auto row = program.draw([&](VkCommandBuffer commands) {
      vkCmdPushConstants(commands, graphics.info.layout, stages, 0, sizeof tint, tint.data());
      draw_with(commands, pipeline);
    });
    EXPECT_THAT(row, Each(kTint));
    EXPECT_EQ(program.sent("frag").find("PushConstant") != std::string::npos, stages != kVertex);
  }
}

TEST(Layer, MovesNoReadOfABufferOutOfTheReachOfABarrier) {
  Program program(
      {.environment = {
           {"VK_LAYER_ENABLES", "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT"}}});
  constexpr VkDescriptorType kType = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
  const VkDescriptorSetLayout set_layout = program.set_layout(kType, VK_SHADER_STAGE_ALL_GRAPHICS);
  Program::Buffer buffer;
  const VkDescriptorSet set = program.buffer_set(set_layout, kType, {0, 0, 0, 0}, &buffer);
  Graphics graphics(program.layout({set_layout}), program.render_pass());
  graphics.add_stage(kVertex,
                     program.module(vertex_shader("layout(location = 0) out vec4 shade;",
                                                  "shade = vec4(1 + position.xyxy / 4096);")));
  graphics.add_stage(
      kFragment,
      program.module(fragment_shader(
          "layout(binding = 0) uniform U { vec4 tint; }; layout(location = 0) in vec4 shade;",
          "color = shade * tint;")));
  const VkPipeline pipeline = program.pipeline(graphics.info);
  const auto upload = [&](VkCommandBuffer commands) {
    const std::array tint = {1.0F, 0.2F, 0.0F, 0.4F};
    vkCmdUpdateBuffer(commands, buffer.handle, 0, sizeof tint, tint.data());
    const VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr,
                                     VK_ACCESS_TRANSFER_WRITE_BIT, VK_ACCESS_UNIFORM_READ_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT,
                         VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT, 0, 1, &barrier, 0, nullptr, 0,
                         nullptr);
  };
  const auto draw = [&](VkCommandBuffer commands) {
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, graphics.info.layout, 0, 1,
                            &set, 0, nullptr);
    draw_with(commands, pipeline);
  };
  EXPECT_THAT(program.draw(draw, VK_SUBPASS_CONTENTS_INLINE, upload), Each(kTint));
  EXPECT_THAT(program.report(), ElementsAre(kLinked));
  EXPECT_THAT(program.sent("vert"), Not(HasSubstr("Binding")));
}

TEST(Layer, DropsOutputsThatHaveNoAttachment) {
  Program program({.extensions = {"VK_KHR_dynamic_rendering"}});
  const VkPipelineRenderingCreateInfo formats = {VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                                 nullptr, 0, 1, &Program::kFormat};
  Graphics graphics(program.layout(), {});
  graphics.info.pNext = &formats;
  graphics.add_stage(kVertex, program.module(tint_vertex()));
  graphics.add_stage(kFragment,
                     program.module(fragment_shader(
                         R"(layout(location = 1) in vec2 unread;
                                       layout(location = 3) in vec4 tint;
                                       layout(location = 1) out vec4 pair[2];
                                       layout(location = 6) out ivec2 last[2];)",
                         R"(last[0] = last[1] = ivec2(unread); pair[0] = vec4(0); pair[1] = tint;
                                       color = pair[1];)")));
  const VkPipeline pipeline = program.pipeline(graphics.info);
  const auto draw = [&](VkCommandBuffer commands) { draw_with(commands, pipeline); };
  EXPECT_THAT(program.draw_dynamically(draw), Each(kTint));
  EXPECT_THAT(program.sent("frag"), AllOf(HasSubstr("Location 1"), Not(HasSubstr("Location 7"))));
  EXPECT_THAT(program.sent("vert"), Not(HasSubstr("Location")));
  EXPECT_THAT(read_file(program.dump() / "state.json"), HasSubstr(R"("colorWriteMask": 0)"));
}

TEST(Layer, KeepsOutputsThatMayHaveAnAttachment) {
  const std::array formats = {Program::kFormat, Program::kFormat, Program::kFormat};
  const std::uint32_t location = 2;
  const struct {
    VkStructureType type;
    const void* next;
    std::uint32_t count;
    const std::uint32_t* locations;
  } remapped = {VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_LOCATION_INFO_KHR, nullptr, 1, &location};
  for (const bool is_remapped : {false, true}) {
    Program program({.validation = false, .extensions = {"VK_KHR_dynamic_rendering"}});
    const VkPipelineRenderingCreateInfo rendering = {
        VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO, is_remapped ? &remapped : nullptr, 0,
        is_remapped ? 1U : 3U, formats.data()};
    Graphics graphics(program.layout(), {});
    graphics.info.pNext = &rendering;
    const std::array attachments = {graphics.attachment, graphics.attachment, graphics.attachment};
    graphics.blend.attachmentCount = rendering.colorAttachmentCount;
    graphics.blend.pAttachments = attachments.data();
    graphics.add_stage(kVertex, program.module(vertex_shader()));
    graphics.add_stage(kFragment, program.module(fragment_shader(
                                      "layout(location = 2) out vec4 third;", "third = vec4(1);")));
    program.pipeline(graphics.info);
    EXPECT_THAT(program.sent("frag"), HasSubstr("Location 2"));
  }
}

TEST(Layer, LoadsWholeVectorsFromAFlatUniformBuffer) {
  struct Case {
    const char* color;
    Pixel expected;
    /// The one that is used, if any.
    std::string view;
  };
  const std::vector<Case> cases = {
      {"vec4(W[4], W[5], W[6], W[7])", {4, 5, 6, 7}, "_arr_v4float_uint_2"},
      {"vec4(sqrt(vec3(W[8], W[9], W[10])), 0)", {3, 3, 3, 0}, "_arr_v3float_uint_3"},
      {"vec2(W[6], W[7]).yxxy", {7, 6, 6, 7}, "_arr_v2float_uint_5"},
      {"vec4(W[2], W[3], W[4], W[5])", {2, 3, 4, 5}},
      {"vec4(W[4], W[5], W[7], W[6])", {4, 5, 7, 6}},
      {"vec4(W[0], W[1], W[2], W[int(gl_FragCoord.w)])", {0, 1, 2, 1}}};
  for (const auto& [color, expected, view] : cases) {
    for (const std::string arrayed : {"", "[1]"}) {
      SCOPED_TRACE(color + arrayed);
      Program program({.extensions = {"VK_KHR_uniform_buffer_standard_layout"}});
      constexpr VkDescriptorType kType = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
      const VkDescriptorSetLayout set_layout = program.set_layout(kType, kFragment);
      const VkDescriptorSet set =
          program.buffer_set(set_layout, kType, {0, 1, 2, 3, 4, 5, 6, 7, 9, 9, 9});
      Graphics graphics(program.layout({set_layout}), program.render_pass());
      graphics.add_stage(kVertex, program.module(vertex_shader()));
      // From SPIR-V 1.4, an entry point lists its buffers.
      graphics.add_stage(
          kFragment,
          program.module(compile_glsl(
              "#version 450\n#extension GL_EXT_scalar_block_layout : require\n#define W u" +
                  std::string(arrayed.empty() ? "" : "[0]") +
                  ".words\n"
                  "layout(binding = 0, std430) uniform U { float words[11]; } u" +
                  arrayed +
                  ";"
                  "layout(location = 0) out vec4 color; void main() { color = " +
                  color + " / 255; }",
              "frag", arrayed.empty() ? "vulkan1.1" : "vulkan1.2")));
      const VkPipeline pipeline = program.pipeline(graphics.info);
      const auto row = program.draw([&](VkCommandBuffer commands) {
        vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, graphics.info.layout, 0,
                                1, &set, 0, nullptr);
        draw_with(commands, pipeline);
      });
      EXPECT_THAT(row, Each(expected));
      EXPECT_EQ(program.sent("frag").find(view.empty() ? "_arr_v" : view) == std::string::npos,
                view.empty());
    }
  }
}

TEST(Layer, CompilesApartStagesThatDoNotFit) {
  Program program({.validation = false});
  Graphics graphics(program.layout(), program.render_pass());
  graphics.add_stage(kVertex, program.module(tint_vertex()));
  graphics.add_stage(
      kFragment, program.module(fragment_shader(
                     "layout(location = 3) in vec4 tint; layout(location = 5) in float missing;",
                     "color = gl_FragCoord.x < 99 ? tint : vec4(missing);")));
  EXPECT_THAT(program.draw(program.pipeline(graphics.info)), Each(kTint));
  EXPECT_THAT(program.report(), ElementsAre(AllOf(kCompiled, Not(kLinked), HasSubstr("reason"))));
}

TEST(Layer, TakesEachStageFromAModuleThatHasSeveral) {
  Program program;
  const VkShaderModule module = program.module(
      assemble(read_file(SINTER_TEST_DIR "/three-entry-points.spvasm"), "vulkan1.1"));
  Graphics graphics(program.layout(), program.render_pass());
  graphics.add_stage(kVertex, module, "draw");
  graphics.add_stage(kFragment, module, "draw");
  EXPECT_THAT(program.draw(program.pipeline(graphics.info)), Each(kTint));
  EXPECT_THAT(program.report(), ElementsAre(AllOf(kCompiled, kLinked)));
  EXPECT_THAT(program.sent("frag"), AllOf(Not(HasSubstr("Position")), Not(HasSubstr("Early"))));
}

TEST(Layer, CompilesInlineModules) {
  Program program(kWithLibraries);
  const std::array<Words, 2> code = {tint_vertex(), tint_fragment()};
  std::array<VkShaderModuleCreateInfo, 2> modules;
  Graphics graphics(program.layout(), program.render_pass());
  for (std::size_t i = 0; i < code.size(); ++i) {
    modules[i] = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, code[i].size() * 4,
                  code[i].data()};
    graphics.add_stage(i == 0 ? kVertex : kFragment, {});
    graphics.stages[i].pNext = &modules[i];
  }
  EXPECT_THAT(program.draw(program.pipeline(graphics.info)), Each(kTint));
  EXPECT_THAT(program.report(), ElementsAre(AllOf(kCompiled, kLinked)));
  EXPECT_EQ(graphics.stages[0].pNext, modules.data());
}

TEST(Layer, LibrariesKeepTheirOuterInterface) {
  Program program(kWithLibraries);
  const VkPipelineLayout layout = program.layout();
  std::vector<VkPipeline> libraries;
  for (VkGraphicsPipelineLibraryFlagsEXT flag = 1; flag <= 8; flag *= 2) {
    const VkGraphicsPipelineLibraryCreateInfoEXT part = {
        VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT, nullptr, flag};
    Graphics graphics(layout, program.render_pass());
    graphics.info.pNext = &part;
    graphics.info.flags = VK_PIPELINE_CREATE_LIBRARY_BIT_KHR;
    if (flag == VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT) {
      graphics.add_stage(kVertex, program.module(tint_vertex()));
    } else if (flag == VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT) {
      graphics.add_stage(kFragment, program.module(tint_fragment()));
    }
    libraries.push_back(program.pipeline(graphics.info));
  }
  const VkPipelineLibraryCreateInfoKHR parts = {VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR,
                                                nullptr, count_of(libraries), libraries.data()};
  const VkPipeline whole = program.pipeline(
      VkGraphicsPipelineCreateInfo{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                   .pNext = &parts,
                                   .layout = layout,
                                   .renderPass = program.render_pass()});
  EXPECT_THAT(program.draw(whole), Each(kTint));
  EXPECT_THAT(program.report(), AllOf(SizeIs(2), Each(AllOf(kCompiled, HasSubstr("library")))));
}

TEST(Layer, CompilesShaderObjects) {
  // Debian's validation layer is older than they are.
  Program program(
      {.validation = false, .extensions = {"VK_KHR_dynamic_rendering", "VK_EXT_shader_object"}});
  if (!program.offers("VK_EXT_shader_object")) GTEST_SKIP() << "needs VK_EXT_shader_object";
  const VkDescriptorSetLayout set_layout = program.set_layout(kStorage, VK_SHADER_STAGE_ALL);
  const std::array<Words, 3> code = {tint_vertex(), compute_shader("", "data = data.wzyx;"),
                                     tint_fragment()};
  const std::array stages = {kVertex, VK_SHADER_STAGE_COMPUTE_BIT, kFragment};
  const auto create = [&](std::initializer_list<std::size_t> indices, VkFlags flags) {
    std::vector<VkShaderCreateInfoEXT> infos;
    for (const std::size_t i : indices) {
      infos.push_back({VK_STRUCTURE_TYPE_SHADER_CREATE_INFO_EXT, nullptr, flags, stages[i],
                       i == 0 ? VkShaderStageFlags{kFragment} : 0, VK_SHADER_CODE_TYPE_SPIRV_EXT,
                       code[i].size() * 4, code[i].data(), "main", 1, &set_layout});
    }
    std::vector<VkShaderEXT> shaders(infos.size());
    check(program.function<PFN_vkCreateShadersEXT>("vkCreateShadersEXT")(
        program.device(), count_of(infos), infos.data(), nullptr, shaders.data()));
    program.defer([&program, shaders] {
      const auto destroy =
          program.function<void (*)(VkDevice, VkShaderEXT, const void*)>("vkDestroyShaderEXT");
      for (const VkShaderEXT shader : shaders) destroy(program.device(), shader, nullptr);
    });
    return shaders;
  };
  create({0, 2}, VK_SHADER_CREATE_LINK_STAGE_BIT_EXT);
  EXPECT_THAT(program.sent("vert"), Not(HasSubstr("Location")));
  const std::vector<VkShaderEXT> apart = create({0, 1, 2}, 0);
  EXPECT_THAT(program.report(), Each(kCompiled));
  EXPECT_THAT(program.report(), ElementsAre(kLinked, Not(kLinked), Not(kLinked), Not(kLinked)));

  Program::Buffer buffer;
  const VkDescriptorSet set = program.buffer_set(set_layout, kStorage, {1, 2, 3, 4}, &buffer);
  program.submit([&](VkCommandBuffer commands) {
    program.function<void (*)(VkCommandBuffer, std::uint32_t, const void*, const VkShaderEXT*)>(
        "vkCmdBindShadersEXT")(commands, 1, &stages[1], &apart[1]);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, program.layout({set_layout}),
                            0, 1, &set, 0, nullptr);
    vkCmdDispatch(commands, 1, 1, 1);
  });
  EXPECT_THAT(std::vector(buffer.values, buffer.values + 4), ElementsAre(4, 3, 2, 1));
}

TEST(Layer, DisablesPassesAndLinking) {
  {
    Program program({.environment = {{"SINTER_DISABLE", " unroll, inline\r"}}});
    const Words code = compute_shader("float f(float x) { return x * x; }", "data.x = f(data.w);");
    EXPECT_THAT(compute(program, code), ElementsAre(16, 2, 3, 4));
    EXPECT_THAT(program.sent("comp"), HasSubstr("OpFunctionCall"));
  }
  Program program({.environment = {{"SINTER_DISABLE", "link"}}});
  EXPECT_THAT(program.draw(tint_pipeline(program)), Each(kTint));
  EXPECT_THAT(program.sent("vert"), HasSubstr("Location 1"));
}

TEST(Layer, KeepsFloatsExactIfAsked) {
  for (const std::string exact : {"0", "1"}) {
    Program program({.environment = {{"SINTER_EXACT", exact}}});
    compute(program, compute_shader("", "data.x = data.y * 0.0;"));
    EXPECT_EQ(program.sent("comp").find("OpFMul") != std::string::npos, exact == "1");
  }
}

TEST(Layer, RefusesBadSettingsByName) {
  for (const auto& [name, value] : std::map<std::string, std::string>{
           {"SINTER_LOWER", "blending"},
           {"SINTER_DISABLE", "inlining"},
           {"SINTER_EXACT", "yes"},
           {"SINTER_BAKE", "yes"},
           {"SINTER_CACHE", "off"},
           {"SINTER_CACHE_MIB", "1G"},
           {"SINTER_CACHE_MIB", "-1"},
           {"SINTER_CACHE_MIB", "1 000"},
           {"SINTER_REPORT", SINTER_TEST_DIR "/no such folder/report"}}) {
    testing::internal::CaptureStderr();
    EXPECT_THROW(Program({.environment = {{name, value}}}), layer::CallFailed);
    EXPECT_THAT(testing::internal::GetCapturedStderr(), AllOf(HasSubstr(name), HasSubstr(value)));
  }
}

}  // namespace
}  // namespace sinter::test
