// Between a control and an evaluation stage.
#include "tests/link/fixture.hpp"

namespace sinter::test::pipelines {
namespace {

/// The evaluation stage passes `colour` on.
Outcome check_patch(const Source& control, const std::string& domain, const std::string& inputs,
                    const std::string& colour, const LinkOptions& options = {}) {
  return check(
      {vert("AT(0) out vec4 v;", "v = q;"), control,
       stage("tese",
             "\n#define T gl_TessCoord\nlayout(" + domain + ") in; AT(0) out vec4 w;" + inputs,
             "gl_Position = mat3x4(gl_in[0].gl_Position, gl_in[1].gl_Position,"
             "gl_in[2].gl_Position) * vec3(T.xy, 1 - T.x - T.y); w = " +
                 colour + ";"),
       frag("AT(0) in vec4 w;", "sin(w)")},
      options);
}

Outcome check_levels(const std::string& domain, const std::string& stores,
                     const std::string& colour, const LinkOptions& options = {}) {
  const std::string names = "\n#define OUTER gl_TessLevelOuter\n#define INNER gl_TessLevelInner\n";
  const Source control =
      stage("tesc", names + "#define ID gl_InvocationID\nlayout(vertices = 3) out;",
            "gl_out[ID].gl_Position = gl_in[ID].gl_Position;" + stores);
  return check_patch(control, domain, names, "vec4(" + colour + ") * (1 + T.x)", options);
}

std::size_t count(const std::string& text, const std::string& part) {
  std::size_t found = 0;
  for (auto at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++found;
  return found;
}

TEST(Link, ControlStoresAreNeverWidened) {
  const Outcome outcome = check(
      {vert("AT(0) out vec4 v;", "v = q;"),
       tesc("AT(0) in vec4 v[]; AT(0) patch out vec2 a; AT(1) out float b[]; AT(2) out float c[];",
            "if (ID == 0) a.x = v[0].x; if (ID == 1) a.y = v[1].y; b[ID] = v[ID].z;"
            "barrier(); c[ID] = b[(ID + 1) % 3];"),
       tese("AT(0) patch in vec2 a; AT(2) in float c[]; AT(0) out vec4 w;",
            "w = vec4(a, c[0], c[1]) * gl_TessCoord.x;"),
       frag("AT(0) in vec4 w;", "w")});
  EXPECT_EQ(outcome.table(1), "b>1.0 c>1.1 a>0.0");
  EXPECT_THAT(outcome.code(1), Not(HasSubstr("_ptr_Output_v2float")));
}

TEST(Link, AnIndexedLevelIsALaneOfAVector) {
  const Outcome outcome = check_levels(
      "triangles", "OUTER[ID] = 1 + ID; if (ID == 1) INNER[0] = 2;", "OUTER[u.n.x & 1]");
  EXPECT_THAT(outcome.code(2), HasSubstr("OpVectorExtractDynamic"));
  EXPECT_THAT(outcome.code(2),
              HasSubstr("%gl_TessLevelOuter = OpVariable %_ptr_Input__arr_float_uint_4"));
  // Each invocation still writes its own level, and reads none.
  EXPECT_THAT(outcome.code(1),
              HasSubstr("%gl_TessLevelOuter = OpVariable %_ptr_Output__arr_float_uint_4"));
  EXPECT_EQ(count(outcome.code(1), "OpAccessChain %_ptr_Output_float %gl_TessLevelOuter"), 1);
  EXPECT_THAT(outcome.code(1), Not(HasSubstr("OpLoad %float")));
  EXPECT_THAT(outcome.code(1), Not(HasSubstr("OpLoad %_arr")));
}

TEST(Link, ConstantAndUniformLevelsReachTheEvaluationStage) {
  const auto reads = [](const std::string& stores, const std::string& colour) {
    return count(check_levels("quads", stores, colour, kSeeAll).code(2),
                 "OpAccessChain %_ptr_Input_float %gl_TessLevel");
  };
  const std::string indexed =
      "float n = 1 + (u.n.x & 1); OUTER[ID] = 3; if (ID == 0) { INNER = float[](2, n);";
  EXPECT_EQ(reads(indexed + "OUTER[3] = 3; }", "OUTER[u.n.y & 3], INNER[0], INNER[1], 1"), 0);
  // The indexed store may be to any lane.
  EXPECT_EQ(reads(indexed + "OUTER[3] = 2; }", "OUTER[1], OUTER[3], 1, 1"), 1);
  EXPECT_EQ(reads("if (ID == 2) { OUTER = float[](1, 2, 2 + gl_PrimitiveID % 2, 4);"
                  "INNER = float[](2, 3); }",
                  "(u.n.x > 0 ? OUTER : float[](1, 1, 1, 1))[u.n.y & 3]"),
            1);
}

TEST(Link, LevelsThatNothingReadsAreNotStored) {
  const auto stores = [](const std::string& domain, const std::string& more,
                         const std::string& colour) {
    const std::string all =
        "float n = 2 + gl_PrimitiveID % 2; if (ID == 0) {"
        "OUTER[0] = OUTER[1] = OUTER[2] = OUTER[3] = n; INNER[0] = INNER[1] = n; }";
    return count(check_levels(domain, all + more, colour).code(1),
                 "OpAccessChain %_ptr_Output_float %gl_TessLevel");
  };
  EXPECT_EQ(stores("quads", "", "1"), 6);
  EXPECT_EQ(stores("triangles", "", "1"), 4);
  EXPECT_EQ(stores("isolines", "", "1"), 2);
  EXPECT_EQ(stores("triangles", "", "OUTER[3]"), 5);
  EXPECT_EQ(stores("triangles", "barrier(); gl_out[ID].gl_Position.z = 1 / INNER[1];", "1"), 5);
}

TEST(Link, BuiltInsThatNoLaterStageReadsAreNotStored) {
  const auto with = [](const std::string& read_back, const std::string& colour) {
    const Outcome outcome = check(
        {vert("", "gl_PointSize = exp(q.x); gl_ClipDistance[0] = sin(q.y);"),
         tesc("", "gl_out[ID].gl_PointSize = gl_in[ID].gl_PointSize;" + read_back),
         tese("AT(0) out float w;", "gl_PointSize = cos(gl_TessCoord.x); w = " + colour + ";"),
         frag("AT(0) in float w;", "vec4(w)")});
    EXPECT_THAT(outcome.code(0), Not(HasSubstr(" Sin ")));
    EXPECT_THAT(outcome.code(2), HasSubstr(" Cos "));
    return count(outcome.code(0), " Exp ");
  };
  EXPECT_EQ(with("", "1"), 0);
  EXPECT_EQ(with("", "gl_in[1].gl_PointSize"), 1);
  EXPECT_EQ(with("barrier(); gl_out[ID].gl_Position.x += gl_out[0].gl_PointSize / 8;", "1"), 1);
}

TEST(Link, AffineCodeMovesAcrossAWeightedSum) {
  const auto table = [](const std::string& domain, const std::string& sum,
                        const std::string& value) {
    const Source control = tesc("AT(0) in vec4 v[]; AT(0) out vec2 a[]; AT(1) out vec2 b[];",
                                "a[ID] = v[ID].xy; b[ID] = v[ID].zw;"
                                "if (ID == 0) gl_TessLevelOuter[3] = gl_TessLevelInner[1] = 2;");
    return check_patch(control, domain,
                       "AT(0) in vec2 a[]; AT(1) in vec2 b[];\n#define SUM(e) (" + sum + ")\n",
                       "exp(" + value + ").xyxy")
        .table(1);
  };
  const std::string moved = "a:back b:back new>0.0";
  const std::string stayed = "a>0.0 b>0.2";
  const std::string affine = "SUM(a) / 2 - SUM(b) / 4 + 0.5";
  const std::string triangle = "e[2] * T.x + T.z * e[0] + e[1] * T.y";
  EXPECT_EQ(table("triangles", triangle, affine), moved);
  EXPECT_EQ(table("isolines", "mix(e[0], e[2], T.x)", affine), moved);
  EXPECT_EQ(table("quads", "mix(mix(e[0], e[1], T.y), mix(e[2], e[1], T.y), T.x)", affine), moved);

  EXPECT_EQ(table("triangles", triangle, "SUM(a) * SUM(b)"), stayed);
  // Each half moves, but they have different weights, so their sum does not.
  EXPECT_EQ(table("triangles", triangle, "SUM(a) / 2 + mix(b[0], b[1], T.x) / 2"),
            "a:back b:back new>0.0 new>0.2");
  EXPECT_EQ(table("triangles", triangle, "SUM(a) / 2 + SUM(b) / 2 + a[0] * b[0]"), stayed);
  // This could overflow at a vertex.
  EXPECT_EQ(table("triangles", triangle, "SUM(a) + SUM(b)"), stayed);
  // These weights do not add up to one.
  EXPECT_EQ(table("quads", triangle, affine), stayed);
  EXPECT_EQ(table("triangles", "e[0] * T.x + e[1] * T.y", affine), stayed);
}

}  // namespace
}  // namespace sinter::test::pipelines
