#include "tests/raster/studio.hpp"

namespace sinter::test {
namespace {

using PointSize = State::PointSize;

const Scene kPoint = {
    .graphics = {.topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST}, .vertices = 1, .floats = {6}};

state::Value literal(float value) { return {.values = {value}}; }

device::Shader point(const std::string& body = "", const std::string& declarations = "") {
  return shader("vert",
                declarations + "void main() { gl_Position = vec4(0.01, 0.01, 0, 1);" + body + "}");
}

int area(const std::string& body, const PointSize& size) {
  return draw(lowered({point(body), plain_fragment_shader()}, {.point_size = size}), kPoint).area();
}

TEST(PointSize, IsOneUnlessWritten) {
  EXPECT_EQ(area("", {}), 1);
  EXPECT_EQ(area("gl_PointSize = 4;", {}), 16);
  EXPECT_EQ(changed_stages({point("gl_PointSize = 4;")}, {.point_size = {{}}}), 0U);
}

TEST(PointSize, ReplacesTheShadersOwn) {
  for (const From from : {From::SpecializationConstant, From::PushConstant, From::UniformBuffer}) {
    EXPECT_EQ(area("", {.size = {{.from = from}}}), 36);
  }
  EXPECT_EQ(area("gl_PointSize = 4;", {.size = literal(2)}), 4);
}

TEST(PointSize, IsClamped) {
  const PointSize range = {.min = literal(2), .max = {{.from = From::PushConstant}}};
  EXPECT_EQ(area("", range), 4);
  EXPECT_EQ(area("gl_PointSize = -3;", range), 4);
  EXPECT_EQ(area("gl_PointSize = 4;", range), 16);
  EXPECT_EQ(area("gl_PointSize = 9; if (gl_VertexIndex == 0) return; gl_PointSize = 3;", range),
            36);
  EXPECT_EQ(area("", {.size = literal(9), .max = literal(4)}), 16);
  const State crossed = {.point_size = {{.min = literal(3), .max = literal(2)}}};
  EXPECT_TRUE(refusal({point()}, crossed).starts_with("pointSize.min: "));
}

TEST(PointSize, IsWrittenByTheLastStage) {
  const device::Shader geometry = shader("geom", R"(
    layout(points) in; layout(points, max_vertices = 2) out;
    void main() {
      gl_Position = vec4(-0.5, 0, 0, 1); EmitVertex();
      gl_Position = vec4(0.5, 0, 0, 1); EmitVertex();
    })");
  const State state = {.point_size = {{.size = literal(4)}}};
  const Stages stages = {point(), geometry, plain_fragment_shader()};
  EXPECT_EQ(draw(lowered(stages, state), kPoint).area(), 32);
  EXPECT_TRUE(contains(duties(stages, state), "shaderTessellationAndGeometryPointSize"));

  const device::Shader control = shader("tesc", R"(
    layout(vertices = 3) out;
    void main() { gl_TessLevelInner[0] = gl_TessLevelOuter[gl_InvocationID] = 1; })");
  const device::Shader evaluation = shader("tese", R"(
    layout(triangles, point_mode) in;
    void main() { gl_Position = vec4(gl_TessCoord.xy / 2, 0, 1); })");
  const Stages patches = {point(), control, evaluation, plain_fragment_shader()};
  EXPECT_EQ(draw(lowered(patches, state), {.vertices = 3}).area(), 48);
}

TEST(PointSprite, ReplacesTheChosenCoordinates) {
  struct Case {
    std::string varyings;
    std::string writes;
    std::string colour;
    std::string by_hand;
  };
  for (const Case& c : std::vector<Case>{
           {"layout(location = 1) IO vec4 t;", "t = vec4(7);", "t", "vec4(P, 0, 1)"},
           {"layout(location = 1) IO vec3 t;", "t = vec3(7);", "t.zyx, t[X]", "0, P.yx, P[X]"},
           {"layout(location = 1) IO float s; layout(location = 1, component = 1) IO vec3 t;",
            "s = 7; t = vec3(7);", "t, s", "P.y, 0, 1, P.x"},
           {"layout(location = 0) IO vec4 t[3];", "t = vec4[](vec4(5), vec4(6), vec4(7));",
            "t[X].xy, t[1].w, t[2].x", "X == 1 ? P : vec2(5), 1, 7"},
           {"layout(location = 0) IO B { vec4 a; vec2 t; };", "a = vec4(5); t = vec2(7);",
            "a.xy, t", "5, 5, P"},
           {"struct S { vec2 a; vec2 t; }; layout(location = 0) IO S s; S copy;",
            "s = S(vec2(5), vec2(7));", "(copy = s).t, copy.a", "P, 5, 5"},
           {"layout(location = 1) IO vec4 t;", "t = vec4(7);", "interpolateAtCentroid(t)",
            "P, 0, 1"},
       }) {
    const auto fragment = [&](const std::string& colour) {
      return shader("frag",
                    "#define IO in\n#define P gl_PointCoord\n"
                    "#define X (int(gl_FragCoord.x) & 1)\n" +
                        c.varyings + "layout(location = 0) out vec4 o;" +
                        "void main() { o = vec4(" + colour + "); }");
    };
    const device::Shader vertex =
        point("gl_PointSize = 10;" + c.writes, "#define IO out\n" + c.varyings);
    const Stages stages = {vertex, fragment(c.colour)};
    const Picture reference = draw({vertex, fragment(c.by_hand)}, kPoint);
    for (const Treatment treatment : kTreatments) {
      const Stages result = lowered(stages, {.point_sprite_locations = {1, 9}}, treatment);
      EXPECT_TRUE(alike(draw(result, kPoint), reference)) << c.colour;
    }
  }
}

device::Shader textured(const std::string& type = "vec2") {
  return shader("frag", "layout(location = 1) flat in " + type +
                            " t; layout(location = 0) out vec4 o; void main() { o = t.xyxy; }");
}

TEST(PointSprite, NeedsNoOutputAndFollowsTheFlip) {
  const Stages stages = {point("gl_PointSize = 10;"), textured()};
  const Picture upright = draw(lowered(stages, {.point_sprite_locations = {1}}), kPoint);
  const Stages flipped = lowered(stages, {.flip_y = literal(kSide), .point_sprite_locations = {1}});
  EXPECT_TRUE(alike(draw(flipped, kPoint), upright.upside_down()));
  EXPECT_EQ(count(flipped[1], "Location 1"), 0);
}

TEST(PointSprite, RefusesIntegers) {
  EXPECT_TRUE(refusal({textured("ivec2")}, {.point_sprite_locations = {1}})
                  .starts_with("pointSpriteLocations: "));
}

}  // namespace
}  // namespace sinter::test
