// Colour clamp, flat shading and two-sided colour, against the same written by hand.

#include "tests/raster/studio.hpp"

namespace sinter::test {
namespace {

/// `IO` in `varyings` is `out` in one stage and `in` in the other. `P` is the position, whose
/// second triangle faces the other way.
Stages pipeline(const std::string& varyings, const std::string& writes, const std::string& colour) {
  return {shader("vert", "#define IO out\n" + varyings + R"(
            void main() {
              vec4 P = corner(gl_VertexIndex < 3 ? gl_VertexIndex : 3 + (6 - gl_VertexIndex) % 3);
              gl_Position = P;)" +
                             writes + "}"),
          shader("frag", "#define IO in\n#define X (int(gl_FragCoord.x) & 1)\n" + varyings +
                             "layout(location = 0) out vec4 o; void main() { o = vec4(" + colour +
                             "); }")};
}

void expect_lowers_to(const Stages& stages, const State& state, const Stages& by_hand) {
  const Picture reference = draw(by_hand);
  EXPECT_FALSE(alike(draw(stages), reference));
  for (const Treatment treatment : kTreatments) {
    EXPECT_TRUE(alike(draw(lowered(stages, state, treatment)), reference));
  }
}

TEST(ColourClamp, SaturatesAtTheVertices) {
  const State state = {.clamp_color_locations = {1, 7}};
  const std::string two = "layout(location = 0) IO vec2 a; layout(location = 1) IO vec2 b;";
  expect_lowers_to(pipeline(two, "b = P.xy * 4; a = b; if (P.x > 0) return; b /= 2;", "a, b"),
                   state,
                   pipeline(two, "a = P.xy * 4; b = clamp(P.x > 0 ? a : a / 2, 0, 1);", "a, b"));
  for (const std::string varyings :
       {"layout(location = 0) IO vec2 c[2];", "layout(location = 0) IO B { mat2 c; };"}) {
    expect_lowers_to(pipeline(varyings, "c[0] = c[1] = P.xy;", "c[0], c[1]"), state,
                     pipeline(varyings, "c[0] = P.xy; c[1] = clamp(P.xy, 0, 1);", "c[0], c[1]"));
  }
}

TEST(ColourClamp, IsForTheLastStage) {
  const auto stages = [](const std::string& colour) {
    Stages result = pipeline("layout(location = 0) IO vec4 c;", "c = P;", "c");
    result.insert(result.begin() + 1, shader("geom", R"(
      layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;
      layout(location = 0) in vec4 given[]; layout(location = 0) out vec4 c;
      void main() {
        for (int i = 0; i < 3; ++i) {
          gl_Position = gl_in[i].gl_Position; c = )" + colour +
                                                         "; EmitVertex(); } }"));
    return result;
  };
  expect_lowers_to(stages("-given[i]"), {.clamp_color_locations = {0}},
                   stages("clamp(-given[i], 0, 1)"));
}

TEST(FlatShading, TakesTheFirstVertex) {
  for (const auto& [varyings, by_hand] : std::vector<std::pair<std::string, std::string>>{
           {"layout(location = 0) IO vec2 a; layout(location = 1) IO vec2 b;",
            "layout(location = 0) IO vec2 a; layout(location = 1) flat IO vec2 b;"},
           {"layout(location = 0) IO vec2 a; layout(location = 1) centroid IO vec2 b;",
            "layout(location = 0) IO vec2 a; layout(location = 1) flat IO vec2 b;"},
           {"layout(location = 1) IO vec2 a; layout(location = 1, component = 2) IO vec2 b;",
            "layout(location = 0) flat IO vec2 a; layout(location = 1) flat IO vec2 b;"},
           {"layout(location = 0) IO B { vec2 a; vec2 b; };",
            "layout(location = 0) IO vec2 a; layout(location = 1) flat IO vec2 b;"},
       }) {
    const std::string writes = "a = P.xy; b = P.yx;";
    expect_lowers_to(pipeline(varyings, writes, "a, b"), {.flat_shading_locations = {1, 1, 6}},
                     pipeline(by_hand, writes, "a, b"));
  }
}

TEST(FlatShading, RespectsAQualifier) {
  for (const std::string qualifier : {"flat", "noperspective"}) {
    const Stages stages =
        pipeline("layout(location = 0) " + qualifier + " IO vec4 c;", "c = P;", "c");
    EXPECT_EQ(changed_stages(stages, {.flat_shading_locations = {0}}), 0U);
  }
}

TEST(FlatShading, TakesAnArrayOnlyAsAWhole) {
  const Stages stages = pipeline("layout(location = 0) IO vec4 c[2];", "c[0] = c[1] = P;", "c[X]");
  EXPECT_TRUE(
      refusal(stages, {.flat_shading_locations = {1}}).starts_with("flatShadingLocations: "));
  for (const auto& stage : lowered(stages, {.flat_shading_locations = {0, 1}})) {
    EXPECT_EQ(count(stage, " Flat"), 1);
  }
}

const State kTwoSided = {.two_sided_colors = {{.front_location = 1, .back_location = 3}}};

/// Only the vertex stage knows of the back colour `b`, unless `both`.
Stages two_sided(const std::string& front, const std::string& writes, const std::string& colour,
                 bool both = false, const std::string& qualifier = "") {
  const std::string back = "layout(location = 3) " + qualifier + " IO vec4 b;";
  const std::string all = writes + "b = P.wzyx;";
  return {pipeline(front + back, all, "0")[0],
          pipeline(both ? front + back : front, "", colour)[1]};
}

TEST(TwoSidedColour, FollowsTheFacing) {
  const std::string plain = "layout(location = 1) IO vec4 f;";
  const Stages by_hand = two_sided(plain, "f = P;", "gl_FrontFacing ? f : b", true);
  EXPECT_FALSE(alike(draw(by_hand), draw(two_sided(plain, "f = P;", "b", true))));
  expect_lowers_to(two_sided(plain, "f = P;", "f"), kTwoSided, by_hand);
  expect_lowers_to(two_sided(plain, "f = P;", "f.x, f.yzw + 0 * b.x", true), kTwoSided, by_hand);

  const std::string array = "layout(location = 0) IO vec4 f[2];";
  expect_lowers_to(
      two_sided(array, "f = vec4[](-P, P);", "f[X]"), kTwoSided,
      two_sided(array, "f = vec4[](-P, P);", "gl_FrontFacing || X == 0 ? f[X] : b", true));
}

TEST(TwoSidedColour, InterpolatesBothSidesAlike) {
  const std::string linear = "layout(location = 1) noperspective IO vec4 f;";
  expect_lowers_to(two_sided(linear, "f = P;", "f", false, "noperspective"), kTwoSided,
                   two_sided(linear, "f = P;", "gl_FrontFacing ? f : b", true, "noperspective"));

  const std::string plain = "layout(location = 1) IO vec4 f;";
  State flat = kTwoSided;
  flat.flat_shading_locations = {1};
  expect_lowers_to(two_sided(plain, "f = P;", "f"), flat,
                   two_sided("layout(location = 1) flat IO vec4 f;", "f = P;",
                             "gl_FrontFacing ? f : b", true, "flat"));

  const auto moved = [](const std::string& name) {
    return "interpolateAtOffset(" + name + ", vec2(0.375))";
  };
  expect_lowers_to(
      two_sided(plain, "f = P;", moved("f")), kTwoSided,
      two_sided(plain, "f = P;", "gl_FrontFacing ?" + moved("f") + ":" + moved("b"), true));
}

TEST(TwoSidedColour, KeepsClipVaryingsOffTheBackColour) {
  State state = kTwoSided;
  state.clipping = {.enable_mask = 1, .as_varyings = true, .location = 3};
  const Stages stages = two_sided("layout(location = 1) IO vec4 f;", "f = P;", "f");
  EXPECT_TRUE(refusal({stages[1]}, state).starts_with("clipping.location: "));
}

TEST(Colours, RefuseImpossibleState) {
  const Stages stages =
      pipeline("layout(location = 1) IO vec4 f; layout(location = 2) flat IO int n;",
               "f = P; n = 1;", "f * n");
  const auto key = [&](const State& state) {
    const std::string message = refusal(stages, state);
    return message.substr(0, message.find(':'));
  };
  EXPECT_EQ(key({.clamp_color_locations = {2}}), "clampColorLocations");
  EXPECT_EQ(key(kTwoSided), "twoSidedColors");
  EXPECT_EQ(key({.two_sided_colors = {{1, 1}}}), "twoSidedColors");
  EXPECT_EQ(key({.two_sided_colors = {{1, 2}}}), "twoSidedColors");
  EXPECT_EQ(key({.two_sided_colors = {{5, 6}, {5, 7}}}), "twoSidedColors");
  EXPECT_EQ(changed_stages(stages, {.two_sided_colors = {{5, 6}}}), 0U);
}

}  // namespace
}  // namespace sinter::test
