// The device's own clip distances are the reference throughout.

#include <cmath>
#include <numbers>

#include "tests/raster/studio.hpp"
#include "tests/support/files.hpp"
#include "tests/support/spirv.hpp"

namespace sinter::test {
namespace {

constexpr std::array kSources = {From::Literal, From::SpecializationConstant, From::PushConstant,
                                 From::UniformBuffer};

/// An octagon, so that each plane cuts something that no other does.
std::vector<float> octagon() {
  std::vector<float> planes;
  for (int i = 0; i < 8; ++i) {
    const float angle = 0.1F + static_cast<float>(i) * std::numbers::pi_v<float> / 4;
    planes.insert(planes.end(), {std::cos(angle), std::sin(angle), 0.2F, 0.5F});
  }
  return planes;
}

const Scene kScene = {.floats = octagon()};

State planes(std::uint32_t mask, bool as_varyings = false, From from = From::Literal) {
  state::Value value{.from = from};
  if (from == From::Literal) value.values = octagon();
  return {.clipping = {.enable_mask = mask, .planes = value, .as_varyings = as_varyings}};
}

const std::string kPlanes = "layout(binding = 0) uniform U { vec4 plane[8]; float mask; };\n";

/// A pipeline whose `last` stage before the rasteriser runs `finish()` after writing Position.
Stages ending_in(const std::string& last, const std::string& finish) {
  if (last == "vert") {
    return {
        shader(last, finish + "void main() { gl_Position = corner(gl_VertexIndex); finish(); }"),
        plain_fragment_shader()};
  }
  if (last == "geom") {
    return {plain_vertex_shader(), shader(last, finish + R"(
              layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;
              void emit(int i) { gl_Position = gl_in[i].gl_Position; finish(); EmitVertex(); }
              void main() { emit(0); for (int i = 1; i < 3; ++i) emit(i); })"),
            plain_fragment_shader()};
  }
  return {plain_vertex_shader(), shader("tesc", R"(
            layout(vertices = 3) out;
            void main() {
              gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
              gl_TessLevelInner[0] = gl_TessLevelOuter[gl_InvocationID] = 2;
            })"),
          shader(last, finish + R"(
            layout(triangles) in;
            void main() {
              gl_Position = vec4(0);
              for (int i = 0; i < 3; ++i) gl_Position += gl_TessCoord[i] * gl_in[i].gl_Position;
              finish();
            })"),
          plain_fragment_shader()};
}

Stages unclipped(const std::string& last = "vert") { return ending_in(last, "void finish() {}"); }

/// Writes `count` distances, by a dynamic index.
Stages self_clipped(const std::string& last = "vert", int count = 8) {
  const std::string size = std::to_string(count);
  return ending_in(last, kPlanes + "out float gl_ClipDistance[" + size + R"(];
    void finish() {
      for (int i = int(mask); i < gl_ClipDistance.length(); ++i) {
        gl_ClipDistance[i] = dot(plane[i], gl_Position);
      }
    })");
}

Picture expected(std::uint32_t mask, const device::Shader& fragment = plain_fragment_shader()) {
  static const device::Shader kVertex = ending_in("vert", kPlanes + R"(
    out float gl_ClipDistance[8];
    void finish() {
      for (int i = 0; i < 8; ++i) {
        gl_ClipDistance[i] = (int(mask) >> i & 1) != 0 ? dot(plane[i], gl_Position) : 1;
      }
    })")[0];
  Scene scene = kScene;
  scene.floats.push_back(static_cast<float>(mask));
  return draw({kVertex, fragment}, scene);
}

int clip_capabilities(const Stages& stages) {
  int found = 0;
  for (const auto& stage : stages) found += count(stage, "OpCapability ClipDistance");
  return found;
}

TEST(Planes, ComparisonSeesEachPlane) {
  const Picture all = expected(0xFF);
  for (int i = 0; i < 8; ++i) EXPECT_FALSE(alike(expected(0xFF ^ (1U << i)), all)) << i;
}

TEST(Planes, EveryMask) {
  const std::array pipelines = {unclipped("vert"), unclipped("tese"), unclipped("geom")};
  // What a mask covers is what all of its planes do, so the device need draw only those.
  std::vector<Picture> references = {expected(0)};
  for (int plane = 0; plane < 8; ++plane) {
    const Picture alone = expected(1U << plane);
    for (Picture picture : std::vector(references)) {
      for (std::size_t i = 0; i < alone.colours.size(); ++i) {
        if (alone.colours[i] != kBackground) continue;
        picture.colours[i] = kBackground;
        picture.depths[i] = 0;
      }
      references.push_back(std::move(picture));
    }
  }
  for (std::uint32_t mask = 0; mask < 256; ++mask) {
    const State state = planes(mask, mask % 5 < 3, kSources[mask / 3 % 4]);
    EXPECT_TRUE(alike(draw(lowered(pipelines[mask % 3], state), kScene), references[mask])) << mask;
  }
}

TEST(Planes, EachLastStageWithEachSourceAndTreatment) {
  const Picture reference = expected(0xFF);
  for (const std::string last : {"vert", "tese", "geom"}) {
    const Stages stages = unclipped(last);
    for (std::size_t i = 0; i < kSources.size(); ++i) {
      for (const bool as_varyings : {false, true}) {
        const Stages result =
            lowered(stages, planes(0xFF, as_varyings, kSources[i]), kTreatments[i % 3]);
        EXPECT_TRUE(alike(draw(result, kScene), reference)) << last << i << as_varyings;
        EXPECT_EQ(clip_capabilities(result), as_varyings ? 0 : 1);
      }
    }
  }
}

TEST(Planes, ArrayEndsAtTheHighestEnabled) {
  const device::Shader vertex = lowered(unclipped(), planes(0b100100), Treatment::OptimiseFirst)[0];
  EXPECT_EQ(count(vertex, "= OpTypeArray %float %uint_6"), 1);
  EXPECT_EQ(count(vertex, "OpDot"), 2);
  EXPECT_EQ(count(vertex, "OpStore"), 2);
  EXPECT_EQ(count(vertex, "Private"), 0);
  EXPECT_EQ(changed_stages(unclipped(), planes(1)), VK_SHADER_STAGE_VERTEX_BIT);
  EXPECT_EQ(changed_stages(unclipped("geom"), planes(1)), VK_SHADER_STAGE_GEOMETRY_BIT);
  EXPECT_EQ(changed_stages(unclipped(), planes(0)), 0U);
  EXPECT_EQ(changed_stages(unclipped(), {.clipping = {.as_varyings = true}}), 0U);
  EXPECT_TRUE(contains(duties(unclipped(), planes(1)), "shaderClipDistance"));
}

TEST(Planes, AllThatAreListedAreEnabledByDefault) {
  State state = planes(0);
  state.clipping.enable_mask.reset();
  state.clipping.planes->values.resize(12);
  EXPECT_TRUE(alike(draw(lowered(unclipped(), state)), expected(0b111)));
}

TEST(Planes, SeeTheFinalPosition) {
  const Stages stages = {shader("vert", R"(
    void place(out vec4 p) { p = corner(gl_VertexIndex).yxzw; }
    void swap() { gl_Position.xy = gl_Position.yx; }
    void main() {
      place(gl_Position);
      if (gl_VertexIndex == 1) { swap(); return; }
      for (int i = 0; i < 4; ++i) {
        gl_Position[i] = corner(gl_VertexIndex)[i];
        if (i == gl_VertexIndex + 1) return;
      }
    })"),
                         plain_fragment_shader()};
  for (const Treatment treatment : kTreatments) {
    EXPECT_TRUE(alike(draw(lowered(stages, planes(0xFF), treatment)), expected(0xFF)));
  }
}

TEST(Planes, TestANamedClipVertex) {
  const std::string body = "void main() { v = corner(gl_VertexIndex); gl_Position = v.yxzw; ";
  const Picture reference =
      draw({shader("vert", kPlanes + "vec4 v;" + body + "gl_ClipDistance[0] = dot(plane[0], v); }"),
            plain_fragment_shader()},
           kScene);
  for (const std::string declaration :
       {"layout(location = 3) out vec4 v;", "layout(location = 1) out B { mat2 m; vec4 v; };"}) {
    const Stages stages = {shader("vert", declaration + body + "}"), plain_fragment_shader()};
    State state = planes(1);
    state.clipping.clip_vertex = "v";
    EXPECT_TRUE(alike(draw(lowered(stages, state)), reference));
    state.clipping.clip_vertex = "stripped";
    EXPECT_TRUE(refusal(stages, state).starts_with("clipping.clipVertex: "));
    state.clipping.clip_vertex_location = 3;
    state.clipping.as_varyings = true;
    EXPECT_TRUE(alike(draw(lowered(stages, state, Treatment::LinkAfter)), reference));
    state.clipping.clip_vertex_location = 2;
    EXPECT_TRUE(refusal(stages, state).starts_with("clipping.clipVertexLocation: "));
  }
}

TEST(Planes, GiveWayToTheShadersOwnDistances) {
  State state = planes(0xFF);
  state.clipping.planes->values.assign(32, -1);
  EXPECT_TRUE(alike(draw(lowered(self_clipped("vert", 3), state), kScene), expected(0b111)));
}

TEST(Planes, LeaveCullDistancesAlone) {
  const std::string cull =
      "gl_CullDistance[0] = gl_VertexIndex < 4 ? 1 : -1; gl_CullDistance[1] = "
      "gl_VertexIndex < 3 ? -1 : 1;";
  const Picture reference =
      draw(ending_in("vert", kPlanes + "void finish() {" + cull +
                                 "gl_ClipDistance[0] = dot(plane[0], gl_Position); }"),
           kScene);
  EXPECT_LT(reference.area(), expected(1).area());
  for (const bool as_varyings : {false, true}) {
    const Stages stages = ending_in("vert", "void finish() {" + cull + "}");
    EXPECT_TRUE(alike(draw(lowered(stages, planes(1, as_varyings))), reference));
  }
}

TEST(OwnDistances, AreMasked) {
  for (const std::string last : {"vert", "tese", "geom"}) {
    const Stages stages = self_clipped(last);
    for (const std::uint32_t mask : {0x00U, 0x05U, 0xA0U, 0x7FU, 0xFFU}) {
      const Picture reference = expected(mask);
      for (const bool as_varyings : {false, true}) {
        const Stages result =
            lowered(stages, {.clipping = {.enable_mask = mask, .as_varyings = as_varyings}},
                    kTreatments[mask % 3]);
        EXPECT_TRUE(alike(draw(result, kScene), reference)) << last << mask << as_varyings;
        EXPECT_EQ(clip_capabilities(result), as_varyings || mask == 0 ? 0 : 1);
      }
    }
  }
  EXPECT_EQ(changed_stages(self_clipped("vert", 3), {.clipping = {.enable_mask = 0x17}}), 0U);
}

TEST(OwnDistances, CanBeReadBackWhenDisabled) {
  const Stages stages = ending_in("vert", kPlanes + R"(void finish() {
    gl_ClipDistance[0] = dot(plane[1], gl_Position);
    gl_ClipDistance[1] = gl_ClipDistance[0];
  })");
  EXPECT_TRUE(alike(draw(lowered(stages, {.clipping = {.enable_mask = 2}}), kScene), expected(2)));
}

TEST(OwnDistances, AreReadByTheFragmentStage) {
  Stages stages = self_clipped("vert", 6);
  stages[1] = shader("frag", R"(
    in float gl_ClipDistance[6];
    layout(location = 0) out vec4 o;
    void main() {
      float all[6] = gl_ClipDistance;
      o = vec4(gl_ClipDistance[1], all[5], gl_ClipDistance[int(gl_FragCoord.x) % 2 * 4 + 1], 1);
    })");
  for (const Treatment treatment : kTreatments) {
    for (const std::uint32_t mask : {0x22U, 0x3FU}) {
      for (const bool as_varyings : {false, true}) {
        const State state = {.clipping = {.enable_mask = mask, .as_varyings = as_varyings}};
        const Stages result = lowered(stages, state, treatment);
        EXPECT_TRUE(alike(draw(result, kScene), expected(mask, stages[1])));
        EXPECT_EQ(clip_capabilities(result), as_varyings ? 0 : 2);
      }
    }
  }
}

TEST(OwnDistances, AreInterpolatedAtAnOffset) {
  const auto reading = [](const std::string& distance) {
    return Stages{ending_in("vert", kPlanes + R"(
      layout(location = 0) out float copy;
      void finish() {
        gl_ClipDistance[0] = dot(plane[0], gl_Position);
        gl_ClipDistance[1] = copy = dot(plane[1], gl_Position);
      })")[0],
                  shader("frag", R"(
      layout(location = 0) in float copy;
      layout(location = 0) out vec4 o;
      void main() { o = vec4(interpolateAtOffset()" +
                                     distance + ", vec2(0.375, 0))); }")};
  };
  const Stages result = lowered(reading("gl_ClipDistance[1]"), {.clipping = {.as_varyings = true}});
  EXPECT_TRUE(alike(draw(result, kScene), draw(reading("copy"), kScene)));
}

TEST(OwnDistances, PassThroughEveryStage) {
  const std::string blocks = R"(
    in gl_PerVertex { vec4 gl_Position; float gl_ClipDistance[6]; } gl_in[];
    out gl_PerVertex { vec4 gl_Position; float gl_ClipDistance[6]; })";
  const Stages stages = {shader("vert", kPlanes + R"(
      out gl_PerVertex { vec4 gl_Position; float gl_ClipDistance[6]; };
      void main() {
        gl_Position = corner(gl_VertexIndex);
        for (int i = 0; i < 6; ++i) gl_ClipDistance[5 - i] = dot(plane[i], gl_Position);
      })"),
                         shader("tesc", blocks + R"( gl_out[];
      layout(vertices = 3) out;
      layout(location = 0) patch out float first;
      void main() {
        gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
        gl_out[gl_InvocationID].gl_ClipDistance = gl_in[gl_InvocationID].gl_ClipDistance;
        gl_TessLevelInner[0] = gl_TessLevelOuter[gl_InvocationID] = 2;
        barrier();
        first = gl_out[1].gl_ClipDistance[4] - gl_in[1].gl_ClipDistance[4];
      })"),
                         shader("tese", blocks + R"(;
      layout(triangles) in;
      layout(location = 0) patch in float first;
      void main() {
        gl_Position = vec4(0);
        gl_ClipDistance = float[](first, 0, 0, 0, 0, 0);
        for (int v = 0; v < 3; ++v) {
          gl_Position += gl_TessCoord[v] * gl_in[v].gl_Position;
          for (int i = 0; i < 6; ++i) {
            gl_ClipDistance[i] += gl_TessCoord[v] * gl_in[v].gl_ClipDistance[i];
          }
        }
      })"),
                         shader("geom", blocks + R"(;
      layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;
      void main() {
        for (int v = 0; v < 3; ++v) {
          gl_Position = gl_in[v].gl_Position;
          for (int i = 0; i < 6; ++i) gl_ClipDistance[i] = gl_in[v].gl_ClipDistance[5 - i];
          EmitVertex();
        }
      })"),
                         plain_fragment_shader()};
  for (const Treatment treatment : kTreatments) {
    const Stages result = lowered(stages, {.clipping = {.as_varyings = true}}, treatment);
    EXPECT_TRUE(alike(draw(result, kScene), expected(0x3F)));
    EXPECT_EQ(clip_capabilities(result), 0);
  }
  // The mask is about the last stage's distances, which here come from others.
  const State masked = {.clipping = {.enable_mask = 0x03, .as_varyings = true}};
  EXPECT_TRUE(alike(draw(lowered(stages, masked), kScene), expected(0x03)));
  EXPECT_TRUE(refusal({stages[3], stages[4]}, masked).starts_with("clipping.asVaryings: "));
}

TEST(OwnDistances, OfAnEarlierStageClipNothing) {
  Stages stages = unclipped("geom");
  stages[0] = self_clipped("vert", 1)[0];
  const Stages result = lowered(stages, {.clipping = {.as_varyings = true}});
  EXPECT_TRUE(alike(draw(result, kScene), expected(0)));
  EXPECT_EQ(clip_capabilities(result), 0);
  EXPECT_EQ(count(result[0], "Location"), 0);
}

TEST(Idioms, OfOtherCompilers) {
  for (const auto& path : find_files(SINTER_TEST_DIR "/idioms", ".spvasm")) {
    const Stages stages = {shader("vert", read_file(path)), plain_fragment_shader()};
    const Picture reference = draw(stages);
    const Picture whole = draw(lowered(stages, {.clipping = {.enable_mask = 1}}));
    EXPECT_GT(whole.area(), reference.area()) << path;
    for (const Treatment treatment : kTreatments) {
      const State state = {.clipping = {.as_varyings = true}, .flip_y = {{.values = {kSide}}}};
      const Stages result = lowered(stages, state, treatment);
      EXPECT_TRUE(alike(draw(result), reference.upside_down())) << path;
      EXPECT_EQ(clip_capabilities(result), 0) << path;
    }
  }
}

TEST(Varyings, StagesCanBeLoweredApart) {
  for (const Stages& stages : {unclipped(), self_clipped("vert", 6)}) {
    State state = planes(0b111011, true);
    EXPECT_TRUE(refusal({stages[0]}, state).starts_with("clipping.location: "));
    EXPECT_TRUE(refusal({stages[1]}, state).starts_with("clipping.location: "));
    state.clipping.location = 5;
    const Stages result = {lowered({stages[0]}, state)[0], lowered({stages[1]}, state)[0]};
    EXPECT_TRUE(alike(draw(result, kScene), expected(0b111011)));
    EXPECT_EQ(count(result[1], "Location 5") + count(result[1], "Location 6"), 2);
  }
  // The fragment stage cannot know that some enabled distances are never written.
  const Stages stages = self_clipped("vert", 2);
  const State state = {.clipping = {.enable_mask = 0xFF, .as_varyings = true, .location = 0}};
  EXPECT_TRUE(alike(draw({lowered({stages[0]}, state)[0], lowered({stages[1]}, state)[0]}, kScene),
                    expected(3)));
}

TEST(Varyings, TakeFreeLocationsAndArePacked) {
  const Stages stages = {shader("vert", R"(
      layout(location = 0) out vec2 a; layout(location = 2) out float b[2];
      void main() {
        gl_Position = corner(gl_VertexIndex);
        a = sin(gl_Position.xy); b = float[](cos(gl_Position.x), exp(gl_Position.y));
      })"),
                         shader("frag", R"(
      layout(location = 0) in vec2 a; layout(location = 2) in float b[2];
      layout(location = 0) out vec4 o;
      void main() { o = vec4(a, b[0], b[1]); })")};
  const Picture reference = draw(lowered(stages, planes(0xF1)));
  const Stages loose = lowered(stages, planes(0xF1, true));
  EXPECT_TRUE(alike(draw(loose), reference));
  EXPECT_EQ(count(loose[0], "Location 4") + count(loose[0], "Location 5"), 2);
  const Stages packed = lowered(stages, planes(0xF1, true), Treatment::LinkAfter);
  EXPECT_TRUE(alike(draw(packed), reference));
  EXPECT_EQ(count(packed[0], "Location 3") + count(packed[0], "Location 4"), 0);

  State taken = planes(0xF1, true);
  taken.clipping.location = 1;
  EXPECT_TRUE(refusal(stages, taken).starts_with("clipping.location: "));
}

/// A clipped fragment still helps with derivatives, and has no effects.
TEST(Varyings, DiscardAsClippingDoes) {
  const auto fragment = [](const std::string& body) {
    return shader("frag", R"(
      layout(binding = 1) buffer B { uint counter; };
      layout(location = 0) out vec4 o;
      void main() {)" + body + "}");
  };
  const std::string derive = "o = vec4(dFdx(gl_FragCoord.x), dFdy(gl_FragCoord.y), 0, 1);";
  const std::string write = "atomicAdd(counter, 1);";
  for (const std::string& body : {derive, "o = vec4(1);" + write, derive + write}) {
    const Stages stages = {plain_vertex_shader(), fragment(body)};
    const Stages result = lowered(stages, planes(0xFF, true));
    const Picture picture = draw(result);
    EXPECT_TRUE(alike(picture, expected(0xFF, stages[1])));
    EXPECT_EQ(picture.counter, body == derive ? 0 : picture.area());

    const bool demotes = body == derive + write;
    EXPECT_EQ(count(result[1], "OpDemoteToHelperInvocation"), demotes ? 1 : 0);
    EXPECT_EQ(contains(duties(stages, planes(1, true)), "shaderDemoteToHelperInvocation"), demotes);
    if (body == derive) {
      const std::string code = disassemble(result[1].spirv);
      EXPECT_GT(code.find("OpKill"), code.rfind("OpDPdy"));
    }
  }
}

TEST(Varyings, CannotUndoEarlyTests) {
  const Stages stages = {plain_vertex_shader(),
                         shader("frag", "layout(early_fragment_tests) in; void main() {}")};
  EXPECT_TRUE(contains(duties(stages, planes(1, true)), "depth and stencil writes"));
  EXPECT_FALSE(contains(duties(unclipped(), planes(1, true)), "depth and stencil writes"));
}

TEST(Clipping, RefusesImpossibleState) {
  const auto key = [](const state::Clipping& clipping) {
    const std::string message = refusal(unclipped(), {.clipping = clipping});
    return message.substr(0, message.find(':'));
  };
  const state::Value pushed{.from = From::PushConstant};
  EXPECT_EQ(key({.enable_mask = 0x100}), "clipping.enableMask");
  EXPECT_EQ(key({.planes = pushed}), "clipping.enableMask");
  EXPECT_EQ(key({.planes = {{.values = std::vector<float>(36)}}}), "clipping.planes");
  EXPECT_EQ(key({.planes = {{.values = {1, 2, 3}}}}), "clipping.planes");
  EXPECT_EQ(key({.enable_mask = 1, .clip_vertex = "v"}), "clipping.clipVertex");
  EXPECT_EQ(key({.enable_mask = 1, .planes = pushed, .location = 3}), "clipping.location");
  EXPECT_EQ(key({.enable_mask = 1, .planes = pushed, .as_varyings = true, .location = ~0U}),
            "clipping.location");
  const State apart = {.clipping = {.as_varyings = true, .location = 0}};
  EXPECT_TRUE(refusal({self_clipped()[0]}, apart).starts_with("clipping.enableMask: "));
  EXPECT_TRUE(refusal({plain_fragment_shader()}, apart).starts_with("clipping.enableMask: "));
}

TEST(Clipping, RefusesMeshStages) {
  const Stages stages = {
      {VK_SHADER_STAGE_MESH_BIT_EXT,
       compile_glsl(read_file(SINTER_TEST_DIR "/../spirv/modules/meshlets.mesh"), "mesh")},
      plain_fragment_shader()};
  EXPECT_TRUE(refusal(stages, planes(1)).starts_with("clipping.planes: "));
  EXPECT_TRUE(refusal(stages, {.negative_one_to_one = true}).starts_with("negativeOneToOne: "));
  EXPECT_EQ(changed_stages(stages, {.clipping = {.as_varyings = true}}), 0U);
}

}  // namespace
}  // namespace sinter::test
