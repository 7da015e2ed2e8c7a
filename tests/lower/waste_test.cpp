// What lowering must leave out, and what it reports instead.
#include "tests/lower/lowered.hpp"

namespace sinter::test {
namespace {

const std::string kUnorm = "R8G8B8A8_UNORM";

std::string code_of(const Lowered& result) {
  EXPECT_EQ(result.error, "");
  return result.text.substr(std::min(result.text.find("\nfn "), result.text.size()));
}

std::string untouched() { return code_of(lowered(kColor, "{}")); }

TEST(Waste, ReplaceAddsNoCode) {
  EXPECT_THAT(untouched(), HasSubstr("Store"));
  for (const std::string& json : {attachment(blending(kUnorm, "ONE", "ZERO")),
                                  attachment(blending(kUnorm, "ONE", "ZERO", "SUBTRACT")),
                                  attachment(R"("format": "R8G8B8A8_SNORM", )" + kInput),
                                  attachment(blending(kUnorm, "DST_COLOR", "ONE"),
                                             R"("logicOpEnable": true, "logicOp": "COPY")"),
                                  attachment(blending("R8G8B8A8_SRGB", "DST_COLOR", "ONE"),
                                             R"("logicOpEnable": true, "logicOp": "NO_OP")"),
                                  attachment(blending("R16G16B16A16_SFLOAT", "ONE", "ONE"),
                                             R"("logicOpEnable": true, "logicOp": "XOR")")}) {
    const Lowered result = lowered(kColor, json);
    EXPECT_EQ(code_of(result), untouched()) << json;
    EXPECT_TRUE(result.reflection.bindings.empty()) << json;
    EXPECT_EQ(result.state.attachments[0].value().color_write_mask, 0xFU) << json;
  }
}

TEST(Waste, IntegersAreNeverBlended) {
  const std::string glsl = "layout(location = 0) out uvec4 c; void main() { c = uvec4(7); }";
  EXPECT_EQ(code_of(lowered(glsl, attachment(blending("R8G8B8A8_UINT", "ONE", "ONE")))),
            code_of(lowered(glsl, "{}")));
}

TEST(Waste, NoOpDropsTheStoreAndReportsTheMask) {
  for (const std::string& json :
       {attachment(blending(kUnorm, "ZERO", "ONE")),
        attachment(blending(kUnorm, "ZERO", "ONE", "REVERSE_SUBTRACT")),
        attachment(blending(kUnorm, "ONE", "ONE") + R"(, "colorWriteMask": "")"),
        attachment(blending("R8G8_UNORM", "ONE", "ONE") + R"(, "colorWriteMask": "BA")"),
        attachment(blending(kUnorm, "ONE", "ONE"), R"("colorWriteEnables": [false])"),
        attachment(R"("format": "R8_UNORM")", R"("logicOpEnable": true, "logicOp": "NO_OP")")}) {
    const Lowered result = lowered(kColor, json);
    EXPECT_THAT(code_of(result), Not(HasSubstr("Store"))) << json;
    EXPECT_TRUE(result.reflection.entry_points.at(0).outputs.empty()) << json;
    EXPECT_EQ(result.state.attachments[0].value().color_write_mask, 0U) << json;
    EXPECT_EQ(result.duty("pAttachments[0].colorWriteMask"), "0") << json;
  }
}

TEST(Waste, ReadsTheDestinationOnlyWhenItIsUsed) {
  const auto reads = [](const std::string& glsl, const std::string& json) {
    const Lowered result = lowered(glsl, json);
    const bool has_read = result.count("ImageRead") == 1;
    EXPECT_EQ(result.state.attachments[0].value().reads_destination, has_read) << json;
    EXPECT_EQ(result.reflection.entry_points.at(0).reads_destination, has_read) << json;
    EXPECT_EQ(result.reflection.bindings.size(), has_read ? 1U : 0U) << json;
    return has_read;
  };
  const std::string over = attachment(blending(kUnorm, "SRC_ALPHA", "ONE_MINUS_SRC_ALPHA"));
  EXPECT_TRUE(reads(kColor, over));
  EXPECT_TRUE(reads(kColor, attachment(blending(kUnorm, "ZERO", "ZERO", "MIN"))));
  EXPECT_TRUE(reads(kColor, attachment(blending(kUnorm, "DST_ALPHA", "ZERO"))));
  EXPECT_FALSE(reads(kColor, attachment(blending(kUnorm, "SRC_ALPHA", "ZERO"))));
  EXPECT_FALSE(reads(
      kColor, attachment(blending("R5G6B5_UNORM_PACK16", "DST_ALPHA", "ONE_MINUS_DST_ALPHA"))));
  EXPECT_FALSE(reads(
      kColor, attachment(blending(kUnorm, "DST_ALPHA", "ZERO") + R"(, "paddingAlpha": true)")));
  EXPECT_FALSE(reads(kColor, attachment(blending(kUnorm, "ONE", "ONE"),
                                        R"("logicOpEnable": true, "logicOp": "COPY_INVERTED")")));
  EXPECT_FALSE(
      reads("layout(location = 0) in vec3 v; layout(location = 0) out vec4 c;"
            "void main() { c = vec4(v, 1); }",
            over));
}

TEST(Waste, FloatsAreNotClamped) {
  EXPECT_EQ(lowered(kColor, attachment(blending(kUnorm, "ONE", "ONE"))).count("Clamp"), 1);
  const Lowered result = lowered(kColor, attachment(blending("R16G16B16A16_SFLOAT", "ONE", "ONE")));
  EXPECT_EQ(result.count("Clamp") + result.count("FMul") + result.count("Shuffle"), 0);
  EXPECT_EQ(result.count("FAdd"), 1);
}

TEST(Waste, WithoutADestinationTheDeviceMasks) {
  const std::string masked = R"("format": "R8G8B8A8_UNORM", "colorWriteMask": "RG")";
  const Lowered by_device = lowered(kColor, attachment(masked));
  EXPECT_EQ(code_of(by_device), untouched());
  EXPECT_EQ(by_device.duty("pAttachments[0].colorWriteMask"), "RG");
  const Lowered by_shader = lowered(kColor, attachment(masked + ", " + kInput));
  EXPECT_EQ(by_shader.count("ImageRead") + by_shader.count("VectorShuffle"), 2);
  EXPECT_EQ(by_shader.count("Clamp"), 0);
  EXPECT_EQ(by_shader.duty("pAttachments[0].colorWriteMask"), "RGBA");
}

TEST(Waste, RunsPerSampleOnlyToReadTheDestination) {
  const auto per_sample = [](const std::string& destination_factor, int samples) {
    const Lowered result =
        lowered(kColor, attachment(blending(kUnorm, "SRC_ALPHA", destination_factor),
                                   R"("rasterizationSamples": )" + std::to_string(samples)));
    const bool runs = result.reflection.entry_points.at(0).runs_per_sample;
    EXPECT_EQ(result.duty("sampleRateShading"), runs ? "VK_TRUE" : "none");
    EXPECT_EQ(result.count("InterpolateAtOffset"), runs ? 1 : 0);
    return runs;
  };
  EXPECT_TRUE(per_sample("ONE", 4));
  EXPECT_FALSE(per_sample("ZERO", 4));
  EXPECT_FALSE(per_sample("ONE", 1));
}

TEST(Waste, OnlyPlainInputsOfAPixelShaderMoveToTheCentre) {
  const std::string inputs = R"(
layout(location = 0) in Block { vec4 plain; flat vec4 level; centroid vec4 inner; mat2 two; } b;
layout(location = 0) out vec4 c;
void main() { c = b.plain + b.level + b.inner + vec4(b.two * gl_FragCoord.xy, 0, 0))";
  const std::string fields = blending(kUnorm, "ONE", "ONE");
  const std::string json = attachment(fields, R"("rasterizationSamples": 4)");
  const Lowered moved = lowered(inputs + "; }", json);
  EXPECT_EQ(moved.count("InterpolateAtOffset"), 3);
  EXPECT_EQ(moved.count("GlslFloor"), 1);
  for (const Lowered& left :
       {lowered(inputs + " * gl_SampleID; }", json),
        lowered(inputs + "; }",
                attachment(fields, R"("rasterizationSamples": 4, "sampleShadingEnable": true)"))}) {
    EXPECT_TRUE(left.reflection.entry_points.at(0).runs_per_sample);
    EXPECT_EQ(left.count("InterpolateAtOffset") + left.count("GlslFloor"), 0);
  }
}

TEST(Waste, AnInputThatIsOnlyListedStillAsksForEachSample) {
  const Lowered result = lowered(
      "layout(location = 0) in vec4 v; layout(location = 0) out vec4 c;"
      "void main() { int unused = gl_SampleID; c = v; }",
      attachment(blending(kUnorm, "ONE", "ONE"), R"("rasterizationSamples": 4)"));
  EXPECT_EQ(result.count("ImageRead"), 1);
  EXPECT_EQ(result.count("InterpolateAtOffset"), 0);
  EXPECT_TRUE(lowered("void main() { int unused = gl_SampleID; }", "{}")
                  .reflection.entry_points.at(0)
                  .runs_per_sample);
}

TEST(Waste, NoColourStateLooksAtNoOutput) {
  const std::string glsl =
      "layout(constant_id = 0) const int kCount = 2; layout(location = 0) out vec4 c[kCount];"
      "void main() { c[0] = vec4(1); }";
  EXPECT_EQ(lowered(glsl, "{}").error, "");
  EXPECT_THAT(lowered(glsl, attachment(R"("format": 9)")).error,
              HasSubstr("the size of c is not known"));
}

TEST(Waste, AlphaTestNeedsNoColour) {
  const std::string glsl = "void main() { gl_FragDepth = 0.5; }";
  EXPECT_EQ(lowered(glsl, R"({"alphaTest": {"compareOp": "NEVER"}})").count("TerminateInvocation"),
            1);
  EXPECT_EQ(lowered(glsl, R"({"alphaTest": {"compareOp": "GREATER", "reference": 0.5}})")
                .count("TerminateInvocation"),
            0);
}

TEST(Waste, LeavesAnUnnamedAttachmentAlone) {
  const Lowered result =
      lowered(R"(
layout(location = 0) in vec4 v;
layout(location = 0) out vec3 first;
layout(location = 1) out vec4 second;
void main() { first.y = v.x; second = v; })",
              R"({"attachments": [null, {)" + blending(kUnorm, "ONE", "ONE") + "}]}");
  EXPECT_THAT(result.text, HasSubstr("AccessChain %first"));
  EXPECT_FALSE(result.state.attachments[0]);
  EXPECT_EQ(result.duty("pAttachments[0].blendEnable"), "none");
  EXPECT_EQ(result.duty("pAttachments[1].blendEnable"), "VK_FALSE");
}

TEST(Waste, NeverAddsEarlyFragmentTests) {
  const Lowered result = lowered(
      kColor,
      attachment(
          R"("format": "R8G8B8A8_UNORM", "destination": {"read": "storageImage", "binding": 0})",
          R"("alphaTest": {"compareOp": "GREATER", "reference": 0.5})"));
  EXPECT_THAT(result.text, HasSubstr("PixelInterlockOrderedEXT"));
  EXPECT_THAT(result.text, Not(HasSubstr("EarlyFragmentTests")));
  EXPECT_THAT(result.duty("depthTestEnable and stencilTestEnable"), HasSubstr("VK_FALSE"));
  EXPECT_TRUE(result.reflection.entry_points.at(0).terminates);
  EXPECT_FALSE(result.reflection.entry_points.at(0).reads_destination);
}

TEST(Waste, TakesTheLowestFreeInputAttachmentIndex) {
  const Lowered result = lowered(R"(
layout(input_attachment_index = 0, binding = 0) uniform subpassInput own[2];
layout(location = 0) out vec4 c[2];
void main() { c[0] = subpassLoad(own[0]); c[1] = subpassLoad(own[1]); })",
                                 R"({"logicOpEnable": true, "logicOp": "XOR", "attachments": [
        {"format": "R8_UNORM", "destination": {"read": "inputAttachment", "binding": 1}},
        {"format": "R8_UNORM", "destination": {"read": "inputAttachment", "binding": 2, "inputAttachmentIndex": 2}}]})");
  EXPECT_EQ(result.state.attachments[0].value().input_attachment_index, 3U);
  EXPECT_EQ(result.state.attachments[1].value().input_attachment_index, 2U);
}

// No driver here can run these, so only the validator judges them.
TEST(Validity, OfEveryVersionMemoryModelAndNarrowOutput) {
  const std::string body = "layout(location = 0) in vec4 v;\n";
  const std::string narrow = "#extension GL_EXT_shader_explicit_arithmetic_types : require\n";
  const std::string halves = "layout(location = 0) out f16vec4 c; void main() { c = f16vec4(v); ";
  const std::string partial = "if (v.x > 0) return; c.y = c.x; }";
  const std::string model =
      "#extension GL_KHR_memory_scope_semantics : require\n#pragma use_vulkan_memory_model\n";
  for (const std::string& glsl : {narrow + body + halves + "}", narrow + body + halves + partial,
                                  narrow + body + halves + "c *= c; " + partial, model + kColor}) {
    for (const char* env : {"vulkan1.1", "vulkan1.3"}) {
      for (const std::string read : {"inputAttachment", "storageImage", "sampledCopy"}) {
        const std::string json = attachment(
            R"("format": "B8G8R8A8_UNORM", "destination": {"binding": 0, "read": ")" + read + "\"}",
            R"("logicOpEnable": true, "logicOp": "OR", "rasterizationSamples": 32, "alphaToCoverageEnable": true)");
        for (const Level level : {Level::None, Level::Speed}) {
          EXPECT_EQ(
              lowered(compile_glsl("#version 450\n" + glsl, "frag", env), json, level, env).error,
              "");
        }
      }
    }
  }
}

}  // namespace
}  // namespace sinter::test
