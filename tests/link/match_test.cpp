// Stages that do not fit together.
#include "tests/link/fixture.hpp"

namespace sinter::test::pipelines {
namespace {

/// Empty if they link.
std::string error(const Sources& sources) {
  const Result<Linked> linked = link_stages(compile(sources, kEnv), {.labels = {"one", "two"}});
  if (linked) return "";
  EXPECT_EQ(linked.error().kind, ErrorKind::InvalidInput);
  return linked.error().message;
}

TEST(Link, NamesBothSidesOfAMismatch) {
  const Source producer = vert("AT(1) out vec2 a;", "a = q.xy;");
  const std::string reads = "the fragment stage (two) reads ";
  const std::string writes = ", but the vertex stage (one) writes vec2 a at Location 1";
  EXPECT_EQ(error({producer, frag("AT(1) in vec3 b;", "b.xyzz")}),
            reads + "vec3 b at Location 1" + writes);
  EXPECT_EQ(error({producer, frag("AT(1) flat in int b;", "vec4(b)")}),
            reads + "int b at Location 1" + writes);
  EXPECT_EQ(error({producer, frag("AT(0) in vec2 a;", "a.xyxy")}),
            reads + "vec2 a at Location 0, but the vertex stage (one) has no output there");
  const std::string unsized = "layout(constant_id = 0) const int N = 1; AT(4) ";
  EXPECT_EQ(error({vert(unsized + "out float c[N]; AT(1) out vec2 a;", "a = q.xy; c[0] = 1;"),
                   frag(unsized + "in float c[N]; AT(1) in vec3 b;", "b.xyzz + c[0]")}),
            reads + "vec3 b at Location 1" + writes);
  EXPECT_EQ(error({producer, producer}), "the vertex stage is given twice: one and two");
  EXPECT_EQ(error({producer, tese("", "")}),
            "the vertex stage (one) and the tessellation evaluation stage (two) need a "
            "tessellation control stage between them");
  EXPECT_EQ(error({producer, stage("comp", "", "")}), "two is not a stage of a graphics pipeline");
}

TEST(Link, ShapesMustMatchAsWellAsComponents) {
  const auto with = [](const std::string& output, const std::string& input,
                       const std::string& read) {
    return error({vert(output, ""), frag(input, "vec4(" + read + ")")});
  };
  const auto message = [](const std::string& input, const std::string& output) {
    return "the fragment stage (two) reads " + input + ", but the vertex stage (one) writes " +
           output;
  };
  EXPECT_EQ(with("AT(0) out mat2 a;", "AT(0) in vec2 b[2];", "b[0].x"),
            message("vec2[2] b at Location 0", "mat2 a at Location 0"));
  EXPECT_EQ(with("AT(0) out mat3x2 a;", "AT(0) in mat2 b;", "b[0].x"),
            message("mat2 b at Location 0", "mat3x2 a at Location 0"));
  EXPECT_EQ(with("AT(0) out float a[2];", "AT(1) in float b;", "b"),
            message("float b at Location 1", "float[2] a at Location 0"));
  EXPECT_EQ(with("AT(0) out vec4 a;", "layout(location = 0, component = 2) in vec2 b;", "b.x"),
            message("vec2 b at Location 0, Component 2", "vec4 a at Location 0"));
  // A longer output, a member against a variable, and an input that is never used.
  EXPECT_EQ(with("AT(0) out vec4 a;", "AT(0) in vec2 b;", "b.x"), "");
  EXPECT_EQ(with("AT(0) out B { float x; mat2 a; };", "AT(1) in mat2 b;", "b[0].x"), "");
  EXPECT_EQ(with("AT(0) out mat2 a;", "AT(0) in vec2 b[2];", "1"), "");
}

TEST(Link, AnArrayOfVerticesIsNoPlainArray) {
  EXPECT_EQ(error({vert("AT(0) out vec4 a[3];", ""),
                   tesc("AT(0) in vec4 b[];", "gl_out[ID].gl_Position = b[ID];")}),
            "the tessellation control stage (two) reads per-vertex vec4 b at Location 0, but the "
            "vertex stage (one) writes vec4[3] a at Location 0");
  EXPECT_EQ(error({tesc("AT(0) out vec4 a[];", ""),
                   tese("AT(0) patch in vec4 b[3];", "gl_Position = b[0];")}),
            "the tessellation evaluation stage (two) reads patch vec4[3] b at Location 0, but the "
            "tessellation control stage (one) writes per-vertex vec4 a at Location 0");
}

TEST(Link, TaskAndMeshStagesMustAgreeOnThePayload) {
  const auto with = [](const std::string& written, const std::string& read,
                       const std::string& count = "uint(data.n)") {
    const auto payload = [](const std::string& members) {
      return members.empty() ? "" : "struct S { " + members + " }; taskPayloadSharedEXT S data;";
    };
    return error(
        {stage("task", payload(written), "EmitMeshTasksEXT(1, 1, 1);"),
         stage("mesh",
               "layout(triangles, max_vertices = 3, max_primitives = 1) out;" + payload(read),
               "SetMeshOutputsEXT(3, " + count + ");")});
  };
  EXPECT_EQ(with("uint m; mat2 a[2];", "uint n; mat2 b[2];"), "");
  EXPECT_EQ(with("uint n;", "float n;", "1"), "");
  EXPECT_EQ(with("uint n; vec3 a[4];", "uint n; vec3 a[8];"),
            "the mesh stage (two) reads a payload of struct { uint; vec3[8]; }, but the task stage "
            "(one) writes struct { uint; vec3[4]; }");
  EXPECT_EQ(with("", "uint n;"),
            "the mesh stage (two) reads a payload of struct { uint; }, but the task stage (one) "
            "has none");
}

}  // namespace
}  // namespace sinter::test::pipelines
