// What drivers need of descriptors, handles and helper invocations, beyond what spirv-val checks.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/spirv/binary.hpp"

namespace sinter::test {
namespace {

using testing::HasSubstr;
using testing::Not;

std::string output_for(const std::string& code, const Options& options = {}) {
  const Words output = optimized(compile_glsl(R"(#version 450
    #extension GL_EXT_nonuniform_qualifier : require
    layout(binding = 0) uniform texture2D images[2];
    layout(binding = 1) uniform sampler linear;
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;
    void main() {)" + code + "}",
                                              "frag", "vulkan1.2"),
                                 options);
  EXPECT_EQ(validation_error(output), "");
  return disassemble(output);
}

size_t occurrences(const std::string& text, const std::string& part) {
  size_t count = 0;
  for (size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

TEST(Resources, AnIndexThatIsUniformOnlyWithinEachArmStaysThere) {
  const auto samples_with = [](const std::string& index) {
    const std::string sample = "textureLod(sampler2D(images[" + index + "], linear), uv, 0)";
    return occurrences(output_for("int i = int(uv.x > 0.5); if (i == 0) colour = 2 * " + sample +
                                      "; else colour = 3 + " + sample + ";",
                                  {.level = Level::Size}),
                       "OpImageSample");
  };
  EXPECT_EQ(samples_with("i"), 2);
  EXPECT_EQ(samples_with("1"), 1);
}

TEST(Resources, ANonUniformHandleIsMadeInEachBlockThatUsesIt) {
  const std::string sample = "texture(nonuniformEXT(sampler2D(images[int(uv.x)], linear)), ";
  const std::string output = output_for(
      "colour = " + sample + "uv); while (colour.x < uv.y) colour += " + sample + "colour.xy);");
  EXPECT_EQ(occurrences(output, "OpSampledImage"), 2);
}

TEST(Resources, AHelperIsAskedForAgainOnceKillsDemote) {
  const std::string output = output_for(
      "if (uv.x < 0) discard; colour = vec4(gl_HelperInvocation);", {.discard = Discard::Demote});
  EXPECT_THAT(output, HasSubstr("OpIsHelperInvocationEXT"));
  EXPECT_THAT(output, Not(HasSubstr("OpLoad %bool")));
}

TEST(Resources, StrippingDropsTheExtensionThatOnlyDebugInfoNeeded) {
  const Words input = assemble(R"(OpCapability Shader
    OpExtension "SPV_KHR_relaxed_extended_instruction"
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main"
    OpExecutionMode %main LocalSize 1 1 1
    %void = OpTypeVoid
    %action = OpTypeFunction %void
    %main = OpFunction %void None %action
    %entry = OpLabel
    OpReturn
    OpFunctionEnd)");
  EXPECT_THAT(disassemble(optimized(input, {})), HasSubstr("OpExtension"));
  EXPECT_THAT(disassemble(optimized(input, {.strip_debug = true})), Not(HasSubstr("OpExtension")));
}

}  // namespace
}  // namespace sinter::test
