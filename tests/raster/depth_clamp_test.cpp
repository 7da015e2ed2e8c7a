// Depth clamp, beyond what the random scenes cover.

#include <algorithm>

#include "tests/raster/studio.hpp"

namespace sinter::test {
namespace {

const State kClamped = {.depth_clamp = {{}}};
const Scene kClipping = {.graphics = {.clamp_depth = false}};

device::Shader steep_vertex_shader() {
  return shader("vert", R"(void main() {
    gl_Position = corner(gl_VertexIndex);
    gl_Position.z = 0.5 * gl_Position.w + 1.3 * gl_Position.x;
  })");
}

TEST(DepthClamp, KeepsTheFarPlaneExact) {
  const Stages stages = {
      shader("vert", "void main() { gl_Position = corner(gl_VertexIndex).xyww; }"),
      plain_fragment_shader()};
  const Picture picture = draw(lowered(stages, kClamped), kClipping);
  EXPECT_EQ(std::ranges::count(picture.depths, 1.0F), draw(stages).area());
}

TEST(DepthClamp, AddsAConstantBias) {
  const Stages stages = {plain_vertex_shader(), showing("gl_FragCoord.z")};
  const State state = {.depth_clamp = {{.depth_bias_constant_factor = {{.values = {0.125F}}}}}};
  EXPECT_NEAR(draw(lowered(stages, state)).at(20, 20)[0], draw(stages).at(20, 20)[0] + 0.125F,
              1e-5);
  EXPECT_TRUE(contains(duties(stages, state), "depthBiasEnable"));
}

TEST(DepthClamp, DropsPromisesAboutTheRasterisedDepth) {
  const Stages stages = {steep_vertex_shader(), shader("frag", R"(
    layout(depth_greater) out float gl_FragDepth; layout(location = 0) out vec4 o;
    void main() { o = vec4(1); gl_FragDepth = gl_FragCoord.z + 0.1; })")};
  const Stages result = lowered(stages, kClamped);
  EXPECT_TRUE(alike(draw(result, kClipping), draw(stages)));
  EXPECT_EQ(count(result[1], "DepthGreater"), 0);
}

TEST(DepthClamp, DelaysEarlyTestsOnlyWhereThatCannotShow) {
  const auto early = [](const std::string& body) {
    return Stages{steep_vertex_shader(), shader("frag", R"(
      layout(early_fragment_tests) in; layout(location = 0) out vec4 o;
      layout(binding = 1) buffer B { uint counter; };
      void main() { o = vec4(1);)" + body + "}")};
  };
  const Picture reference = draw(early(""));
  EXPECT_FALSE(alike(draw(early(""), kClipping), reference));
  EXPECT_TRUE(alike(draw(lowered(early(""), kClamped), kClipping), reference));
  for (const char* body : {"counter = 1;", "if (counter == 1) discard;", "gl_SampleMask[0] = 0;"}) {
    EXPECT_TRUE(refusal(early(body), kClamped).starts_with("depthClamp: ")) << body;
  }
}

TEST(DepthClamp, StagesCanBeLoweredApart) {
  const Stages stages = {steep_vertex_shader(), plain_fragment_shader()};
  EXPECT_TRUE(refusal({stages[0]}, kClamped).starts_with("depthClamp.location: "));
  const State state = {.depth_clamp = {{.location = 3}}};
  EXPECT_TRUE(contains(duties({stages[0]}, state), "the fragment stage, for depthClamp"));
  EXPECT_TRUE(
      alike(draw({lowered({stages[0]}, state)[0], lowered({stages[1]}, state)[0]}, kClipping),
            draw(stages)));
}

}  // namespace
}  // namespace sinter::test
