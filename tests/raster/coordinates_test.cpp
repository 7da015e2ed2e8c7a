// Depth range, Y flip and pixel centres, and what transform feedback sees of them.

#include "tests/raster/studio.hpp"

namespace sinter::test {
namespace {

const state::Value kHeight = {.values = {kSide}};

/// Its depths reach past both -w and w.
device::Shader deep_vertex_shader() {
  return shader("vert", R"(
    layout(location = 0) out vec2 uv;
    void main() {
      gl_Position = corner(gl_VertexIndex);
      uv = gl_Position.xy;
      gl_Position.z = 1.3 * gl_Position.x + 0.4 * gl_Position.y;
    })");
}

device::Shader passing_geometry_shader() {
  return shader("geom", R"(
    layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;
    void main() { for (int i = 0; i < 3; ++i) { gl_Position = gl_in[i].gl_Position; EmitVertex(); } })");
}

TEST(DepthRange, MatchesDepthClipControl) {
  const device::Shader fragment = showing("gl_FragCoord.z");
  for (const Stages& stages : {Stages{deep_vertex_shader(), fragment},
                               Stages{deep_vertex_shader(), passing_geometry_shader(), fragment}}) {
    const Scene plain = {.graphics = {.clamp_depth = false}};
    const Picture reference =
        draw(stages, {.graphics = {.clamp_depth = false, .negative_one_to_one = true}});
    EXPECT_FALSE(alike(draw(stages, plain), reference));
    const State state = {.negative_one_to_one = true};
    for (const Treatment treatment : kTreatments) {
      EXPECT_TRUE(alike(draw(lowered(stages, state, treatment), plain), reference));
    }
    EXPECT_EQ(changed_stages(stages, state), stages[stages.size() - 2].stage);
  }
}

TEST(DepthRange, IsAppliedOnceToAPositionThatIsEmittedAgain) {
  const auto stages =
      [](const std::string& z) {
        return Stages{plain_vertex_shader(), shader("geom", R"(
      layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;
      void main() {
        gl_Position = vec4(0, 0, -0.5, 1);
        for (int i = 0; i < 3; ++i) {
          gl_Position.xy = gl_in[i].gl_Position.xy / 2;)" + z + "EmitVertex(); } }"),
                      plain_fragment_shader()};
      };
  EXPECT_TRUE(alike(draw(lowered(stages(""), {.negative_one_to_one = true})),
                    draw(stages("gl_Position.zw = vec2(0.25, 1);"))));
}

TEST(Position, StaysInvariant) {
  const Stages stages = {shader("vert",
                                "invariant gl_Position; void main() { gl_Position = "
                                "corner(gl_VertexIndex); }")};
  EXPECT_EQ(count(lowered(stages, {.negative_one_to_one = true})[0], " Invariant"), 1);
}

TEST(FlipY, MatchesANegativeViewport) {
  const Stages stages = {deep_vertex_shader(),
                         showing("uv, gl_FrontFacing, 1", "layout(location = 0) in vec2 uv;")};
  const Picture reference = draw(stages, {.graphics = {.flip_viewport = true}});
  EXPECT_FALSE(alike(draw(stages), reference));
  for (const Treatment treatment : kTreatments) {
    EXPECT_TRUE(alike(draw(lowered(stages, {.flip_y = kHeight}, treatment)), reference));
  }
  EXPECT_EQ(changed_stages(stages, {.flip_y = kHeight}), VK_SHADER_STAGE_VERTEX_BIT);
  EXPECT_TRUE(contains(duties(stages, {.flip_y = kHeight}), "frontFace"));
}

TEST(FlipY, IsHiddenFromTheFragmentStage) {
  const Scene turned = {.graphics = {.front_face = VK_FRONT_FACE_CLOCKWISE},
                        .floats = {0, 0, 0, 0, kSide}};
  const std::array<state::Value, 4> heights = {{
      kHeight,
      {.from = From::SpecializationConstant, .constant_id = 4},
      {.from = From::PushConstant, .offset = 16},
      {.from = From::UniformBuffer, .offset = 16},
  }};
  std::size_t round = 0;
  for (const std::string colour : {
           "gl_FragCoord",
           "gl_FragCoord.y, gl_FragCoord.x, gl_FragCoord[int(gl_FragCoord.x) & 1], gl_FrontFacing",
           "row(), dFdy(gl_FragCoord.y), 0, 1",
           "dFdy(uv.y), dFdyFine(uv), dFdyCoarse(uv.y)",
           "dFdx(uv), fwidth(uv)",
           "interpolateAtOffset(uv, vec2(0.125, 0.375)), interpolateAtOffset(uv.y, uv / 8), 1",
       }) {
    const Stages stages = {deep_vertex_shader(), showing(colour, R"(
      layout(location = 0) in vec2 uv;
      float row() { return gl_FragCoord.y; })")};
    const Picture reference = draw(stages).upside_down();
    for (const Treatment treatment : kTreatments) {
      const Stages result = lowered(stages, {.flip_y = heights[round++ % 4]}, treatment);
      EXPECT_TRUE(alike(draw(result, turned), reference, 0.01F)) << colour;
    }
  }
}

TEST(FlipY, TurnsPointCoord) {
  const Stages stages = {shader("vert",
                                "void main() { gl_Position = vec4(0.25, 0.5, 0, 1); "
                                "gl_PointSize = 8; }"),
                         showing("gl_PointCoord, gl_PointCoord.y, 1")};
  const Scene scene = {.graphics = {.topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST}, .vertices = 1};
  EXPECT_TRUE(
      alike(draw(lowered(stages, {.flip_y = kHeight}), scene), draw(stages, scene).upside_down()));
}

// With one sample its position is the centre, which a flip leaves alone, so only the text shows it.
TEST(FlipY, TurnsSamplePosition) {
  const Stages stages = {plain_vertex_shader(), showing("gl_SamplePosition.y")};
  const Stages result = lowered(stages, {.flip_y = kHeight}, Treatment::OptimiseFirst);
  EXPECT_EQ(count(result[1], "OpFSub %float %float_1 "), 1);
  EXPECT_EQ(draw(result).at(20, 20)[0], 0.5F);
}

TEST(PixelCenter, IsWholeAfterTheFlip) {
  const Stages stages = {plain_vertex_shader(), showing("gl_FragCoord")};
  const Colour usual = draw(stages).at(10, 7);
  const Colour whole = draw(lowered(stages, {.pixel_center_integer = true})).at(10, 7);
  EXPECT_EQ(whole, (Colour{10, 7, usual[2], usual[3]}));
  const Colour flipped =
      draw(lowered(stages, {.flip_y = kHeight, .pixel_center_integer = true})).at(10, 7);
  EXPECT_EQ(flipped[0], 10);
  EXPECT_EQ(flipped[1], kSide - 1 - 7);
}

TEST(Order, PlanesSeePositionBeforeItChanges) {
  const State state = {
      .clipping = {.planes = {{.values = {0, 1, 0, 0.3F, 0, 0, 1, 0.2F}}}, .as_varyings = true},
      .negative_one_to_one = true,
      .flip_y = kHeight};
  const device::Shader by_hand = shader("vert", R"(void main() {
    vec4 p = corner(gl_VertexIndex);
    p.z = 1.3 * p.x + 0.4 * p.y;
    gl_ClipDistance[0] = p.y + 0.3 * p.w;
    gl_ClipDistance[1] = p.z + 0.2 * p.w;
    gl_Position = vec4(p.x, -p.y, (p.z + p.w) / 2, p.w);
  })");
  EXPECT_TRUE(alike(draw(lowered({deep_vertex_shader(), plain_fragment_shader()}, state)),
                    draw({by_hand, plain_fragment_shader()})));
}

TEST(Order, FeedbackSeesWhatTheShaderWrote) {
  const std::string outputs = R"(
    layout(xfb_buffer = 0, xfb_stride = 48) out gl_PerVertex {
      layout(xfb_offset = 4) vec4 gl_Position;
      layout(xfb_offset = 20) float gl_PointSize;
      layout(xfb_offset = 24) float gl_ClipDistance[6];
    };
    layout(location = 0, xfb_buffer = 0, xfb_offset = 0) out float number;
    void write(int i) {
      number = i;
      gl_Position = corner(i);
      gl_PointSize = 20 + i;
      gl_ClipDistance = float[](1, 2, 3, 4, 5, gl_Position.x + 0.3);
    })";
  const device::Shader fragment = plain_fragment_shader();
  for (const Stages& stages :
       {Stages{shader("vert", outputs + "void main() { write(gl_VertexIndex); }"), fragment},
        Stages{plain_vertex_shader(), shader("geom", outputs + R"(
          layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;
          void main() { for (int i = 0; i < 3; ++i) { write(3 * gl_PrimitiveIDIn + i); EmitVertex(); } })"),
               fragment}}) {
    const Picture reference = draw(stages, {.captures = true});
    ASSERT_EQ(reference.captured[12 * 5 + 5], 25);
    for (const bool as_varyings : {false, true}) {
      const State state = {.clipping = {.enable_mask = 0x22, .as_varyings = as_varyings},
                           .flip_y = kHeight,
                           .point_size = {{.max = {{.values = {4}}}}}};
      for (const Treatment treatment : kTreatments) {
        const Picture picture = draw(lowered(stages, state, treatment), {.captures = true});
        EXPECT_TRUE(alike(picture, reference.upside_down()));
        for (std::size_t i = 0; i < reference.captured.size(); ++i) {
          ASSERT_NEAR(picture.captured[i], reference.captured[i], 1e-5) << i;
        }
      }
    }
  }
}

TEST(Order, NewOutputsJoinTheStreamOfPosition) {
  const Stages stages = {shader("geom", R"(
    layout(points) in; layout(points, max_vertices = 2) out;
    layout(stream = 1) out gl_PerVertex { vec4 gl_Position; };
    layout(location = 0, stream = 0) out float other;
    void main() {
      other = 1; EmitStreamVertex(0);
      gl_Position = vec4(1); EmitStreamVertex(1);
    })")};
  const State state = {.clipping = {.planes = {{.values = {1, 0, 0, 0}}}}, .point_size = {{}}};
  EXPECT_EQ(count(lowered(stages, state)[0], "Stream 1"), 3);
}

}  // namespace
}  // namespace sinter::test
