// What sampler state costs, and what is refused. tests/samplers runs the results.
#include "tests/lower/lowered.hpp"

namespace sinter::test {
namespace {

Lowered with_samplers(const std::string& result, const std::string& samplers) {
  return lowered(R"(
layout(binding = 0) uniform sampler2D map;
layout(binding = 1) uniform sampler2DShadow shadow;
layout(binding = 2) uniform samplerCube sky;
layout(binding = 3) uniform utexture2D codes;
layout(binding = 4) uniform sampler plain;
layout(location = 0) in vec3 p;
layout(location = 0) out vec4 colour;
void main() { colour = vec4()" +
                     result + "); }",
                 R"({"samplers": [)" + samplers + "]}");
}

TEST(Samplers, AFilteredComparisonOfOneLevelIsOneGather) {
  const Lowered out = with_samplers("texture(shadow, p)", R"({"binding": 1, "compareEnable": true,
      "compareOp": "LESS", "magFilter": "LINEAR", "minFilter": "LINEAR", "maxLod": 0.25})");
  EXPECT_EQ(out.count("ImageGather"), 1) << out.error << out.text;
  EXPECT_EQ(out.count("ImageSample") + out.count("ImageQueryLod"), 0);
  EXPECT_FALSE(out.reflection.bindings[1].compares_depth);
}

TEST(Samplers, StateThatLowersNothingChangesNothing) {
  const Lowered out = with_samplers("texture(map, p.xy)", R"({"binding": 9, "mipLodBias": 1},
      {"binding": 0, "components": "RGBA", "magFilter": "LINEAR", "addressModeU": "REPEAT"})");
  EXPECT_EQ(out.error, "");
  EXPECT_EQ(out.state.changed_stages, 0U);
}

TEST(Samplers, BindingsMayShareARunTimeValue) {
  const std::string bias =
      R"(, "mipLodBias": {"from": "specializationConstant", "constantID": 5, "values": 1}})";
  const Lowered out = with_samplers("texture(map, p.xy) + texture(sky, p)",
                                    R"({"binding": 0)" + bias + R"(, {"binding": 2)" + bias);
  EXPECT_EQ(out.count("SpecId(5)"), 1) << out.error << out.text;
}

TEST(Samplers, WhatCannotBeRightIsRefused) {
  const std::string codes = "texture(usampler2D(codes, plain), p.xy)";
  const std::vector<std::array<std::string, 3>> cases = {
      {"0", R"({"binding": 0}, {"binding": 0})", "samplers[1]: set 0, binding 0 is named twice"},
      {"0", R"({"binding": 0, "magFilter": 2})", "samplers[0].magFilter: 2 is not"},
      {"0", R"({"binding": 1, "compareEnable": true, "anisotropyEnable": true})",
       "samplers[0].anisotropyEnable:"},
      {"0", R"({"binding": 0, "customBorderColor": {"binding": 2}})", "binding 2 is taken by sky"},
      {codes, R"({"binding": 3, "mipLodBias": 1})",
       "mipLodBias: set 0, binding 3 holds no sampler"},
      {codes, R"({"binding": 4, "components": "BGRA"})", "components: set 0, binding 4 holds no"},
      {codes, R"({"binding": 4, "customBorderColor": {"float32": [0.5, 0, 0, 0], "binding": 9}})",
       "customBorderColor.float32: the image holds integers"},
      {"texture(map, p.xy)",
       R"({"binding": 0, "customBorderColor": {"uint32": [1, 2, 3, 4], "binding": 9}})",
       "customBorderColor.uint32: the image holds floats"},
      {"texture(shadow, p)", R"({"binding": 1, "customBorderColor": {"binding": 9}})",
       "compareEnable must be lowered too"},
      {"textureQueryLod(sky, p).x", R"({"binding": 2, "mipLodBias": 1})", "mipmapMode: is needed"},
  };
  for (const auto& [result, samplers, message] : cases)
    EXPECT_THAT(with_samplers(result, samplers).error, HasSubstr(message));
}

TEST(Samplers, AModuleThatIsNoStageIsRefused) {
  const Words input = compile_glsl(R"(#version 460
#extension GL_EXT_ray_tracing : require
layout(binding = 0) uniform sampler2D map;
layout(location = 0) rayPayloadInEXT vec4 colour;
void main() { colour = textureLod(map, vec2(0), 0); })",
                                   "rmiss");
  EXPECT_THAT(lowered(input, R"({"samplers": [{"binding": 0, "mipLodBias": 1}]})").error,
              HasSubstr("samplers[0]: needs a module with one entry point"));
}

}  // namespace
}  // namespace sinter::test
