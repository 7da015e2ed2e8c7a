// Each kind of resource and each combination of stages can give each of the three verdicts.
//
// The shaders write nothing unless LIVE, and K is 0 before a change and 1 after it. Where it can, K
// only chooses which part of a resource is read, so a difference also shows that the data varies.
#include "tests/device/harness.hpp"

namespace sinter::device {
namespace {

struct Example {
  std::string name;
  /// The start of the message about the difference, after the run's number.
  std::string place;
  Sources sources;
};

void PrintTo(const Example& example, std::ostream* out) { *out << example.name; }

/// A fragment shader that writes one expression of `uv`, in 0 to 1, or of `pixel`.
Source fragment(const std::string& declarations, const std::string& colour) {
  return {"frag", declarations + R"(
    layout(location = 0) in vec4 uv;
    layout(location = 0) out vec4 colour;
    void main() {
      ivec2 pixel = ivec2(gl_FragCoord.xy);
      if (!LIVE) discard;
      colour = vec4()" +
                      colour + ");}"};
}

Example reads(const std::string& name, const std::string& resource, const std::string& colour) {
  return {name, "colour 0, pixel", {fragment("layout(set = 1, binding = 2" + resource, colour)}};
}

Example writes(const std::string& name, const std::string& resource, const std::string& statement,
               const std::string& place) {
  return {name,
          "set 0 binding 1" + place,
          {{"comp", "layout(local_size_x = 8, local_size_y = 2) in; layout(binding = 1" + resource +
                        "void main() { ivec3 id = ivec3(gl_GlobalInvocationID);"
                        "int i = id.y * 32 + id.x; if (LIVE) {" +
                        statement + ";}}"}}};
}

const Source kVertex = {"vert", R"(
  layout(binding = 0) uniform Camera { mat4 projection; mat4 view; };
  layout(location = 0) in vec3 position;
  layout(location = 1) in vec4 tint;
  layout(location = 0) out vec4 uv;
  void main() { uv = tint; gl_Position = projection * view * vec4(position, 1); })"};

const Source kControl = {"tesc", R"(
  layout(vertices = 3) out;
  layout(location = 0) in vec4 given[];
  layout(location = 0) out vec4 passed[];
  layout(location = 1) patch out float weight;
  void main() {
    passed[gl_InvocationID] = given[gl_InvocationID];
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
    weight = given[K].x;
    gl_TessLevelInner[0] = 2;
    for (int i = 0; i < 3; ++i) gl_TessLevelOuter[i] = LIVE ? 2 : 0;
  })"};

const Source kEvaluation = {"tese", R"(
  layout(triangles) in;
  layout(location = 0) in vec4 passed[];
  layout(location = 1) patch in float weight;
  layout(location = 0) out vec4 uv;
  void main() {
    uv = mat3x4(passed[0], passed[1], passed[2]) * gl_TessCoord + weight;
    gl_Position =
        mat3x4(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position) * gl_TessCoord;
  })"};

Source geometry(const std::string& primitive, const std::string& component = "K") {
  return {"geom", "layout(" + primitive + R"() in;
    layout(triangle_strip, max_vertices = 3) out;
    layout(location = 0) in vec4 given[];
    layout(location = 0) out vec4 uv;
    void main() {
      for (int i = 0; i < 3; ++i) {
        gl_Position = gl_in[0].gl_Position + vec4(i == 1, i == 2, 0, 0) / 2 * float(LIVE);
        uv = vec4(given[given.length() - 1][)" +
                      component + R"(]);
        EmitVertex();
      }
    })"};
}

Source lone_vertex(const std::string& declarations, const std::string& statement) {
  return {"vert", declarations + "\nvoid main() { if (LIVE) {" + statement + ";} }"};
}

std::vector<Example> examples() {
  const std::string types = "#extension GL_EXT_shader_explicit_arithmetic_types : require\n";
  const Source plain = fragment("", "uv");
  return {
      reads("uniform_buffer", ") uniform U { float a; vec4 v[2]; };", "v[K]"),
      reads("row_major_matrix", ") uniform U { layout(row_major) mat2x4 m; };", "m[K]"),
      reads("buffer_array", ") uniform U { vec4 v; } u[2];", "u[K].v"),
      reads("image_1d", ") uniform sampler1D s;", "texture(s, uv[K])"),
      reads("image_1d_array", ") uniform sampler1DArray s;", "texture(s, vec2(uv.x, K))"),
      reads("image_levels", ") uniform sampler2D s;", "textureLod(s, uv.xy, K)"),
      reads("image_2d_array", ") uniform sampler2DArray s;", "texture(s, vec3(uv.xy, K))"),
      reads("image_3d", ") uniform sampler3D s;", "texelFetch(s, ivec3(pixel, K), 0)"),
      reads("image_cube", ") uniform samplerCube s;", "texture(s, uv.xyz - K)"),
      reads("image_cube_array", ") uniform samplerCubeArray s;", "texture(s, vec4(uv.xyz, K))"),
      reads("image_samples", ") uniform sampler2DMS s;", "texelFetch(s, pixel, K)"),
      reads("image_sample_layers", ") uniform isampler2DMSArray s;",
            "texelFetch(s, ivec3(pixel, K), 3)"),
      reads("integer_image", ") uniform usampler2D s;", "texture(s, uv.xy)[K]"),
      reads("image_array", ") uniform sampler2D s[3];", "texture(s[K + 1], uv.xy)"),
      reads("depth_2d", ") uniform sampler2DShadow s;", "texture(s, vec3(uv.xy, uv[2 + K]))"),
      reads("depth_cube", ") uniform samplerCubeShadow s;", "texture(s, vec4(uv.xyz, uv[K]))"),
      reads("separate_sampler", ") uniform texture2D t[2]; layout(binding = 0) uniform sampler s;",
            "texture(sampler2D(t[K], s), uv.xy)"),
      reads("separate_depth_sampler", R"() uniform texture2DArray t;
            layout(binding = 0) uniform samplerShadow s;
            float lit(texture2DArray i, vec4 at) { return texture(sampler2DArrayShadow(i, s), at); })",
            "lit(t, vec4(uv.xy, K, 0.5))"),
      reads("uniform_texel_buffer", ") uniform samplerBuffer s;", "texelFetch(s, pixel.x + K)"),
      reads("input_attachments", ", input_attachment_index = 1) uniform subpassInput a[2];",
            "subpassLoad(a[K])"),
      reads("input_attachment_samples", ", input_attachment_index = 0) uniform subpassInputMS a;",
            "subpassLoad(a, K)"),
      {"push_constants",
       "colour 0",
       {fragment("layout(push_constant) uniform P { layout(offset = 16) vec2 p; };", "p[K]")}},

      writes("storage_buffer", ") buffer B { uint n; uvec2 w[]; };", "w[i].y += K + 1",
             ", word 3 (w)"),
      writes("storage_atomics", ") buffer B { uint n; };", "atomicAdd(n, K + 1)", ", word 0 (n)"),
      writes("storage_buffer_array", ") buffer B { double d[]; } b[2];", "b[1].d[i] += K + 1",
             " element 1, word 0 (d)"),
      writes("storage_texel_buffer", ", r32i) uniform iimageBuffer t;",
             "imageAtomicAdd(t, i, K + 1)", ", texel 0 (r)"),
      writes("storage_1d", ", rgba16f) uniform image1D t;",
             "if (id.y == 0) imageStore(t, id.x, imageLoad(t, id.x) + 1 + K)",
             ", pixel (0, 0) (r)"),
      writes("storage_2d", ", rgba8) uniform image2D t;",
             "imageStore(t, id.xy, vec4(0, K * float(i == 67), 0, 0))", ", pixel (3, 2) (g)"),
      writes("storage_3d", ") writeonly uniform image3D t;",
             "imageStore(t, ivec3(id.xy, 2), vec4(K))", ", pixel (0, 0, 2) (r)"),
      writes("storage_cube", ", rgb10_a2) uniform imageCube t;",
             "if (id.x < 16) imageStore(t, ivec3(id.xy, 5), vec4(0, 0, K, 0))",
             ", pixel (0, 0, 5) (b)"),

      {"lone_vertex_position",
       "vertex outputs, vertex 0 (gl_Position.x)",
       {lone_vertex("layout(location = 2) in mat2x4 m;", "gl_Position = 100 + m[K]")}},
      {"lone_vertex_built_ins",
       "vertex outputs, vertex 0 (gl_ClipDistance[1])",
       {lone_vertex("", "gl_PointSize = gl_ClipDistance[0] = 1; gl_ClipDistance[1] = K")}},
      {"lone_vertex_block",
       "vertex outputs, vertex 0 (o.n[1].y)",
       {lone_vertex(
           R"(layout(location = 0) in vec2 a; layout(location = 0, component = 2) in vec2 b;
                       layout(location = 3) out O { vec2 v; ivec2 n[2]; double d; } o;)",
           "o.v = a * b; o.n = ivec2[](ivec2(1), ivec2(2, K)); o.d = a.x")}},
      {"lone_fragment_inputs",
       "colour 0",
       {fragment(types + R"(struct S { mat2 m; float f[2]; };
                 layout(location = 1) in S s; layout(location = 5, component = 1) flat in ivec2 n;
                 layout(location = 6) flat in double d;)",
                 "s.m[1].y + s.f[1], n[K], d, 1")}},
      {"lone_fragment_points", "colour 0", {fragment("", "gl_PointCoord[K]")}},
      {"lone_fragment_facing", "colour 0", {fragment("", "gl_FrontFacing ? 0 : K")}},
      {"depth_output",
       "depth, pixel (0, 0)",
       {{"frag", "void main() { if (!LIVE) discard; gl_FragDepth = 0.25 + 0.5 * K; }"}}},
      {"integer_colour",
       "colour 2, pixel (0, 0) (g): 100000 before, 100001 after",
       {{"frag", R"(layout(location = 2) out ivec2 c;
                    void main() { if (!LIVE) discard; c = ivec2(1, 100000 + K); })"}}},
      {"second_source",
       "colour 0",
       {{"frag", R"(layout(location = 0) out vec4 a; layout(location = 0, index = 1) out vec4 b;
                    void main() { if (!LIVE) discard; a = vec4(0.5); b = vec4(K); })"}}},

      {"vertex_fragment", "colour 0", {fragment("", "uv[K]"), kVertex}},
      {"tessellation", "colour 0", {kVertex, kControl, kEvaluation, plain}},
      {"geometry", "colour 0", {kVertex, geometry("triangles"), plain}},
      {"every_stage",
       "colour 0",
       {kVertex, kControl, kEvaluation, geometry("triangles", "0"), plain}},
      {"lone_tessellation", "colour 0", {kControl, kEvaluation}},
      {"lone_geometry", "colour 0", {geometry("points")}},
      {"vertex_geometry", "colour 0", {kVertex, geometry("lines_adjacency")}},
  };
}

class Pipeline : public OnDevice, public testing::WithParamInterface<Example> {
 protected:
  static std::vector<Binary> build(const std::string& k, const std::string& live) {
    return load_all(GetParam().sources, "#define K " + k + "\n#define LIVE " + live + "\n");
  }
  static Verdict run(std::span<const Binary> before, std::span<const Binary> after) {
    return verify(device(), before, after, {.runs = 2});
  }
};

TEST_P(Pipeline, IsSameOnceOptimised) {
  const std::vector<Binary> before = build("0", "true");
  std::vector<Binary> after;
  for (const Binary& binary : before) {
    const auto spirv = optimize(test::as_bytes(binary.spirv), {.strip_debug = true});
    ASSERT_TRUE(spirv) << spirv.error().message;
    ASSERT_EQ(test::validation_error(*spirv), "");
    after.push_back(*load_binary(test::as_bytes(*spirv)));
  }
  EXPECT_TRUE(is(run(before, after), Outcome::Same, "2 of 2"));
}

TEST_P(Pipeline, IsDifferentOnceChanged) {
  EXPECT_TRUE(
      is(run(build("0", "true"), build("1", "true")), Outcome::Different, ": " + GetParam().place));
}

TEST_P(Pipeline, IsInconclusiveIfItWritesNothing) {
  const std::vector<Binary> idle = build("0", "false");
  EXPECT_TRUE(is(run(idle, idle), Outcome::Inconclusive, "wrote nothing"));
}

INSTANTIATE_TEST_SUITE_P(Each, Pipeline, testing::ValuesIn(examples()),
                         [](const auto& example) { return example.param.name; });

}  // namespace
}  // namespace sinter::device
