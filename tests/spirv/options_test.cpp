// What the output promises, by default and under each option.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <future>

#include "tests/spirv/binary.hpp"

namespace sinter::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

constexpr const char* kOptionsShader = R"(#version 450
struct Light { vec3 direction; float unread_power; };
layout(set = 1, binding = 2, std140) uniform Scene { mat3 unread_matrix; Light lights[2]; } scene;
layout(set = 3, binding = 4) uniform sampler2D unused_texture;
layout(set = 3, binding = 5) uniform sampler2D dead_texture;
layout(constant_id = 8) const float kUsed = 2.0;
layout(constant_id = 9) const int kUnused = 1;
layout(location = 0) in vec3 normal;
layout(location = 6) in vec2 unused_input;
layout(location = 0) out float brightness;
layout(location = 7) out vec4 unwritten_output;

float shade(Light light) { return max(dot(light.direction, normal), 0.0); }

void main() {
  vec4 dead = texture(dead_texture, normal.xy);
  brightness = shade(scene.lights[1]) * kUsed;
})";

std::string output_with(const Options& options) {
  const Words output = optimized(compile_glsl(kOptionsShader, "frag"), options);
  EXPECT_EQ(validation_error(output), "");
  return disassemble(output);
}

TEST(Output, KeepsWhatReflectionReads) {
  const std::string output = output_with({});
  for (const char* text :
       {"%unused_texture Binding 4", "%dead_texture DescriptorSet 3", "%kUnused SpecId 9",
        "%unused_input Location 6", "%unwritten_output Location 7", "OpName %scene \"scene\"",
        "%Scene 0 \"unread_matrix\"", "%Scene 0 MatrixStride 16", "%Scene 1 Offset 48",
        "1 \"unread_power\"", "ArrayStride 16", "OpName %main"}) {
    EXPECT_THAT(output, HasSubstr(text));
  }
  EXPECT_THAT(output, Not(HasSubstr("OpImageSample")));
}

TEST(Output, PruningDropsUnusedBindingsConstantsAndInputsButNoOutput) {
  const std::string output = output_with({.prune_unused = true});
  for (const char* text : {"unused_texture", "dead_texture", "kUnused", "unused_input"}) {
    EXPECT_THAT(output, Not(HasSubstr(text)));
  }
  for (const char* text : {"%unwritten_output Location 7", "%kUsed SpecId 8", "%scene Binding 2",
                           "%Scene 0 \"unread_matrix\""}) {
    EXPECT_THAT(output, HasSubstr(text));
  }
}

TEST(Output, StrippingDropsNamesButNoDecoration) {
  EXPECT_THAT(output_with({.strip_debug = true}),
              AllOf(Not(HasSubstr("Name")), Not(HasSubstr("OpSource")), HasSubstr("Binding 4")));
}

TEST(Output, LevelNoneLeavesTheCodeAlone) {
  EXPECT_THAT(output_with({.level = Level::None}),
              AllOf(HasSubstr("OpFunctionCall"), HasSubstr("%dead = OpVariable")));
}

TEST(Output, KeepsEachVersion) {
  const std::vector<std::pair<std::string, std::uint32_t>> versions = {
      {"spv1.0", 0x10000}, {"spv1.1", 0x10100}, {"spv1.2", 0x10200}, {"spv1.3", 0x10300},
      {"spv1.4", 0x10400}, {"spv1.5", 0x10500}, {"spv1.6", 0x10600}};
  for (const auto& [env, version] : versions) {
    // Before 1.4 an entry point lists only inputs and outputs, and OpSelect cannot take a struct,
    // nor a vector with a scalar condition.
    const std::string listed = version >= 0x10400 ? "%out %flag %kept" : "%out %flag";
    const Words output = optimized(assemble(R"(OpCapability Shader
      OpMemoryModel Logical GLSL450
      OpEntryPoint Fragment %main "main" )" + listed +
                                                R"(
      OpExecutionMode %main OriginUpperLeft
      OpDecorate %out Location 0
      OpDecorate %flag BuiltIn FrontFacing
      %void = OpTypeVoid %action = OpTypeFunction %void %bool = OpTypeBool
      %float = OpTypeFloat 32 %vec2 = OpTypeVector %float 2 %Box = OpTypeStruct %vec2
      %input = OpTypePointer Input %bool %output = OpTypePointer Output %vec2
      %private = OpTypePointer Private %Box
      %one = OpConstant %float 1 %ones = OpConstantComposite %vec2 %one %one
      %full = OpConstantComposite %Box %ones %empty = OpConstantNull %Box
      %flag = OpVariable %input Input %out = OpVariable %output Output
      %kept = OpVariable %private Private
      %main = OpFunction %void None %action
      %entry = OpLabel %is_front = OpLoad %bool %flag
      OpSelectionMerge %join None OpBranchConditional %is_front %then %join
      %then = OpLabel OpBranch %join
      %join = OpLabel %box = OpPhi %Box %full %then %empty %entry
      OpStore %kept %box %again = OpLoad %Box %kept
      %inside = OpCompositeExtract %vec2 %again 0 OpStore %out %inside
      OpReturn OpFunctionEnd)",
                                            env));
    EXPECT_EQ(output[kVersionWord], version);
    EXPECT_EQ(validation_error(output, env), "") << disassemble(output);
  }
}

TEST(Output, IsTheSameOnEveryRunAndThread) {
  const Words input = compile_glsl(kOptionsShader, "frag", kDefaultEnv, glsl::DebugInfo::Full);
  const Words first = optimized(input);
  std::vector<std::future<Words>> runs(8);
  for (auto& run : runs) run = std::async(std::launch::async, [&] { return optimized(input); });
  for (auto& run : runs) EXPECT_EQ(run.get(), first);
}

TEST(Output, WritingTwiceGivesTheSameBytes) {
  Module module = *Module::read(as_bytes(compile_glsl(R"(#version 450
    layout(binding = 0) buffer Data { int words[]; };
    int find() { for (int i = 0; i < words[0]; ++i) if (words[i] == 7) return i; return -1; }
    void main() { words[0] = find(); })")));
  ASSERT_TRUE(module.optimize());
  const Words first = *module.write();
  EXPECT_EQ(*module.write(), first);
}

TEST(Output, AnUnknownPassIsAnInvalidOption) {
  const Result<Words> output =
      optimize(as_bytes(compile_glsl(kOptionsShader, "frag")), {.disabled_passes = {"polish"}});
  ASSERT_FALSE(output);
  EXPECT_EQ(output.error().kind, ErrorKind::InvalidOption);
  EXPECT_THAT(output.error().message, HasSubstr("polish"));
}

}  // namespace
}  // namespace sinter::test
