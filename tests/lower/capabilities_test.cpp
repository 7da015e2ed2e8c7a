// A lowered module declares nothing that it has stopped using.
#include "sinter/pipeline.hpp"
#include "tests/lower/lowered.hpp"

namespace sinter::test {
namespace {

const std::string kExtensions = R"(#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_demote_to_helper_invocation : require
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_ARB_sparse_texture2 : require
)";

const std::string kNoSecondColour =
    R"({"attachments": [null, {"format": "R8_UNORM", "colorWriteMask": ""}]})";

Lowered for_vulkan_1_1(const std::string& glsl, const std::string& stage, const std::string& json) {
  return lowered(compile_glsl(kExtensions + glsl, stage, "vulkan1.1"), json, Level::Speed,
                 "vulkan1.1");
}

std::string two_colours(const std::string& first, const std::string& second) {
  return R"(layout(binding = 0) uniform sampler2D t; layout(location = 0) in vec4 v;
    layout(location = 0) out vec4 a; layout(location = 1) out vec4 b;
    void main() { vec4 texel; a = vec4()" +
         first + "); b = vec4(" + second + "); }";
}

TEST(Capabilities, GoWithTheCodeOfADroppedOutput) {
  const std::pair<std::string, std::string> uses[] = {
      {"DerivativeControl", "dFdxFine(v)"},
      {"InterpolationFunction", "interpolateAtCentroid(v)"},
      {"ImageQuery", "textureQueryLevels(t)"},
      {"ImageGatherExtended", "textureGatherOffset(t, v.xy, ivec2(v.zw))"},
      {"SparseResidency", "sparseTexelsResidentARB(sparseTextureARB(t, v.xy, texel))"},
      {"Float64", "sqrt(dvec4(v))"},
      {"Float16", "sqrt(f16vec4(v))"},
      {"Int64", "i64vec4(v) / 7"},
      {"GroupNonUniformArithmetic", "subgroupAdd(v)"},
      {"GroupNonUniformBallot", "subgroupBallot(v.x > 0)"},
      {"GroupNonUniformQuad", "subgroupQuadSwapDiagonal(v)"},
      {"GroupNonUniformVote", "subgroupAny(v.x > 0)"}};
  for (const auto& [name, code] : uses) {
    EXPECT_EQ(for_vulkan_1_1(two_colours("v", code), "frag", kNoSecondColour).count("Capability"),
              1)
        << name;
    EXPECT_EQ(for_vulkan_1_1(two_colours(code, "v"), "frag", kNoSecondColour)
                  .count("Capability " + name + "\n"),
              1)
        << name;
  }
}

TEST(Capabilities, GoWithNarrowPortsAndTakeTheirExtension) {
  const auto declares = [](const std::string& output) {
    const Words vertex = compile_glsl(kExtensions + R"(
      layout(location = 0) in f16vec4 v; layout(location = 0) out )" +
                                          output + R"( o;
      void main() { o = )" + output + "(v * v); }",
                                      "vert", "vulkan1.0");
    const Lowered result =
        lowered(vertex, R"({"vertexAttributes": [{"location": 0, "format": "R8_UNORM"}]})",
                Level::Speed, "vulkan1.0");
    EXPECT_EQ(result.error, "");
    return result.count("StorageInputOutput16") + result.count("SPV_KHR_16bit_storage");
  };
  EXPECT_EQ(declares("vec4"), 0);
  EXPECT_EQ(declares("f16vec4"), 2);
}

TEST(Capabilities, GoWithDistancesThatAreAllDisabled) {
  EXPECT_EQ(for_vulkan_1_1(two_colours("v", "gl_ClipDistance[1]"), "frag",
                           R"({"clipping": {"enableMask": 1}})")
                .count("ClipDistance"),
            0);
}

// spirv-val does not know of this rule.
TEST(Capabilities, StayForAMemoryScopeOfSubgroup) {
  const std::string second = "subgroupElect()); subgroupMemoryBarrier(";
  EXPECT_EQ(for_vulkan_1_1(two_colours("v", second), "frag", kNoSecondColour)
                .count("Capability GroupNonUniform\n"),
            1);
}

TEST(Capabilities, StayForUsesThatAreEasyToMiss) {
  struct Use {
    std::string capability, header, decoration, code;
  };
  const Use uses[] = {
      {"ShaderNonUniform", "", "OpDecorate %parameter NonUniform", ""},
      {"ShaderNonUniform", "", "OpDecorate %same NonUniform", ""},
      {"ShaderNonUniform", "", "OpDecorate %phi NonUniform", ""},
      {"GroupNonUniformClustered", "OpCapability GroupNonUniformBallot", "",
       "%sum = OpGroupNonUniformFAdd %vec4 %subgroup Reduce %coord OpStore %out %sum"},
      {"InterpolationFunction", R"(OpExtension "SPV_AMD_shader_explicit_vertex_parameter")", "",
       ""}};
  for (const Use& use : uses) {
    const Words code = assemble("OpCapability Shader OpCapability " + use.capability + " " +
                                use.header + R"(
      OpMemoryModel Logical GLSL450
      OpEntryPoint Fragment %main "main" %in %out
      OpExecutionMode %main OriginUpperLeft
      OpDecorate %in BuiltIn FragCoord OpDecorate %out Location 0 )" +
                                use.decoration + R"(
      %void = OpTypeVoid %bool = OpTypeBool %uint = OpTypeInt 32 0 %float = OpTypeFloat 32
      %vec4 = OpTypeVector %float 4 %action = OpTypeFunction %void %map = OpTypeFunction %vec4 %vec4
      %subgroup = OpConstant %uint 3 %zero = OpConstantNull %vec4
      %input = OpTypePointer Input %vec4 %in = OpVariable %input Input
      %output = OpTypePointer Output %vec4 %out = OpVariable %output Output
      %main = OpFunction %void None %action %start = OpLabel
        %coord = OpLoad %vec4 %in %x = OpCompositeExtract %float %coord 0
        %test = OpIsNan %bool %x OpSelectionMerge %merge None OpBranchConditional %test %then %merge
      %then = OpLabel %called = OpFunctionCall %vec4 %same %coord OpBranch %merge
      %merge = OpLabel %phi = OpPhi %vec4 %zero %start %called %then OpStore %out %phi
      )" + use.code + R"( OpReturn OpFunctionEnd
      %same = OpFunction %vec4 None %map %parameter = OpFunctionParameter %vec4 %body = OpLabel
        OpReturnValue %parameter OpFunctionEnd)");
    EXPECT_EQ(lowered(code, R"({"pixelCenterInteger": true})", Level::None)
                  .count("Capability " + use.capability),
              1)
        << use.decoration;
  }
}

TEST(Capabilities, GoAfterLinkingToo) {
  std::vector<Module> stages;
  for (const Words& code :
       {compile_glsl(
            kExtensions +
                "layout(location = 0) out vec4 v; void main() { v = vec4(gl_VertexIndex); }",
            "vert"),
        compile_glsl(kExtensions + two_colours("v", "dFdxFine(v)"), "frag")}) {
    stages.push_back(*Module::read(as_bytes(code)));
  }
  ASSERT_TRUE(compile(stages, {.state = *json::parse_state(kNoSecondColour), .link = true}));
  EXPECT_THAT(stages[1].print(), Not(HasSubstr("DerivativeControl")));
}

}  // namespace
}  // namespace sinter::test
