// Cull distances as varyings, beyond what the random scenes cover.

#include "tests/raster/studio.hpp"

namespace sinter::test {
namespace {

const State kCulling = {.culling = {.as_varyings = true}};

/// The first triangle has a distance that is negative throughout, and the second only some corners.
device::Shader half_culled() {
  return shader("vert", R"(
    out gl_PerVertex { vec4 gl_Position; float gl_CullDistance[2]; };
    void main() {
      gl_Position = corner(gl_VertexIndex);
      gl_CullDistance = float[](gl_VertexIndex == 4 ? 0 : -1, gl_VertexIndex == 5 ? 2 : -3);
    })");
}

// The edge between the two negative corners runs through the centres of pixels.
TEST(Culling, KeepsThePixelsOnANegativeEdge) {
  const Stages stages = {shader("vert", R"(void main() {
    vec2 p = vec2[](vec2(8.5, 8.5), vec2(8.5, 40.5), vec2(40.5, 8.5))[gl_VertexIndex];
    gl_Position = vec4(p / 24 - 1, 0, 1);
    gl_CullDistance[0] = gl_VertexIndex == 2 ? 0 : -1;
  })"),
                         plain_fragment_shader()};
  const Picture reference = draw(stages, {.vertices = 3});
  ASSERT_TRUE(reference.covers(8, 20));
  EXPECT_EQ(draw(lowered(stages, kCulling), {.vertices = 3}).colours, reference.colours);
}

TEST(Culling, PassesThroughEveryStageAndLeavesNoCapability) {
  const std::string block = "gl_PerVertex { vec4 gl_Position; float gl_CullDistance[2]; }";
  const Stages stages = {half_culled(),
                         shader("geom", "in " + block + " gl_in[]; out " + block + R"(;
      layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;
      void main() {
        for (int v = 0; v < 3; ++v) {
          gl_Position = gl_in[v].gl_Position;
          for (int i = 0; i < 2; ++i) gl_CullDistance[i] = gl_in[v].gl_CullDistance[1 - i];
          EmitVertex();
        }
      })"),
                         showing("gl_CullDistance[1]")};
  const Picture reference = draw({stages[0], showing("gl_CullDistance[0]")});
  for (const Treatment treatment : kTreatments) {
    const Stages result = lowered(stages, kCulling, treatment);
    EXPECT_TRUE(alike(draw(result), reference));
    for (const auto& stage : result) EXPECT_EQ(count(stage, "OpCapability CullDistance"), 0);
  }
  EXPECT_TRUE(refusal({stages[1], stages[2]}, kCulling).starts_with("culling.asVaryings: "));
}

TEST(Culling, LeavesNoEffects) {
  const Stages stages = {half_culled(), shader("frag", R"(
    layout(binding = 1) buffer B { uint counter; };
    void main() { atomicAdd(counter, 1); })")};
  const State both = {.clipping = {.planes = {{.values = {0, 0, 0, 1}}}, .as_varyings = true},
                      .culling = {.as_varyings = true}};
  EXPECT_EQ(draw(lowered(stages, both)).counter, draw(stages).counter);
  EXPECT_FALSE(contains(duties(stages, both), "Demote"));
  EXPECT_TRUE(contains(duties(stages, both), "polygonMode"));
  EXPECT_EQ(changed_stages({plain_vertex_shader(), stages[1]}, kCulling), 0U);
}

TEST(Culling, StagesCanBeLoweredApart) {
  const Stages stages = {half_culled(), showing("gl_CullDistance[1]")};
  State state = kCulling;
  for (const auto& stage : stages)
    EXPECT_TRUE(refusal({stage}, state).starts_with("culling.count: "));
  state.culling.count = 1;
  EXPECT_TRUE(refusal(stages, state).starts_with("culling.count: "));
  state.culling.count = 3;
  EXPECT_TRUE(refusal({stages[0]}, state).starts_with("culling.location: "));
  state.culling.location = 4;
  EXPECT_TRUE(
      alike(draw({lowered({stages[0]}, state)[0], lowered({stages[1]}, state)[0]}), draw(stages)));
}

}  // namespace
}  // namespace sinter::test
