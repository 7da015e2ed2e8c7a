// Moving code between stages keeps the contract of docs/floats.md.
#include "tests/link/fixture.hpp"

namespace sinter::test::pipelines {
namespace {

/// Whether the fragment stage's `value`, of the varying `a`, moves to the vertex stage.
bool moves_back(const std::string& value, const std::string& qualifier = "") {
  const Outcome outcome =
      check({vert("AT(0) " + qualifier + " out vec2 a;", "a = q.xy;"),
             frag("layout(binding = 1) uniform sampler2D image; AT(0) " + qualifier + " in vec2 a;",
                  "vec4(float(" + value + "), 0, 0, 1)")},
            kSeeAll);
  return outcome.table().find(":back") != std::string::npos;
}

TEST(LinkFloats, AnInfiniteUniformIsNotInterpolated) {
  const std::string far = "uintBitsToFloat(uint(u.n.x) << 31 | 0x7f800000u)";
  EXPECT_FALSE(moves_back("clamp(" + far + " - a.x, -1, 1)"));
  EXPECT_FALSE(moves_back("a.x * u.a.x"));
  EXPECT_FALSE(moves_back("a.x / u.a.x"));
  EXPECT_TRUE(moves_back("u.a.x - a.x", "flat"));
}

TEST(LinkFloats, AnInfiniteFarPlaneLeavesInfiniteRoom) {
  const auto stages = [](const std::string& colour) {
    // No compiler knows `far`: a square is 0 or 1 modulo 4.
    return Sources{vert("AT(0) out float a;", "a = gl_VertexIndex;"),
                   stage("frag", "AT(0) in float a; AT(0) out vec4 o;",
                         "float far = intBitsToFloat(0x7f800000 + (u.n.x * u.n.x & 2));"
                         "float room = far - a; o = " +
                             colour + ";")};
  };
  const Linked linked = check(stages("vec4(room > 10, room, 0, 1)"), kSeeAll).linked;
  const Stages expected = compile(stages("vec4(1, intBitsToFloat(0x7f800000), 0, 1)"), kEnv);
  const Judgement judgement = judge().judge(expected, linked, kEnv);
  EXPECT_TRUE(judgement.is_same) << judgement.fault;
}

TEST(LinkFloats, AnEpsilonIsNotAbsorbedAtTheVertices) {
  for (const char* value : {"gl_FragCoord.x / (a.x + 1e-8)", "log(a.x + 1e-8)",
                            "normalize(a + 1e-8).x", "pow(1 - a.x + 1e-8, gl_FragCoord.x / 64)"}) {
    EXPECT_FALSE(moves_back(value)) << value;
  }
  EXPECT_TRUE(moves_back("(a.x + 0.5) / gl_FragCoord.x"));
  EXPECT_TRUE(moves_back("gl_FragCoord.x / (a.x + 1e-8)", "flat"));
}

TEST(LinkFloats, OnlyWhatCannotOverflowAtAVertexCrossesInterpolation) {
  for (const char* value : {"a.x * 0.5 + 0.5", "a.x / 3", "dot(a, vec2(0.25, -0.75))"}) {
    EXPECT_TRUE(moves_back(value)) << value;
  }
  for (const char* value : {"min(abs(a.x * 3e38), 1)", "a.x / 0.3", "a.x + a.y",
                            "dot(a, vec2(0.5, -0.75))", "mix(a.x, a.y, 0.25)"}) {
    EXPECT_FALSE(moves_back(value)) << value;
  }
}

TEST(LinkFloats, AQuotientThatDecidesAStepIsNotInterpolated) {
  for (const char* value :
       {"floor(a.x / 41)", "int(a.x / 41)", "a.x / 41 >= 0.01", "textureLod(image, a / 3, 0)"}) {
    EXPECT_FALSE(moves_back(value)) << value;
  }
  EXPECT_TRUE(moves_back("floor(a.x / 41)", "flat"));
}

TEST(LinkFloats, TheSeedOfAHashStaysInItsStage) {
  EXPECT_FALSE(moves_back("fract(a.x * 0.3 + gl_FragCoord.x)", "flat"));
  const auto table = [](const std::string& stored, const std::string& value) {
    return check({vert("AT(0) flat out float a;", "a = " + stored + ";"),
                  frag("AT(0) flat in float a;", "vec4(" + value + "(a + gl_FragCoord.x))")},
                 kSeeAll)
        .table();
  };
  EXPECT_EQ(table("u.a.x * 0.3", "fract"), "a>0.0");
  EXPECT_EQ(table("u.a.x", "fract"), "a:forward");
  EXPECT_EQ(table("u.a.x * 0.3", "floor"), "a:forward");
}

}  // namespace
}  // namespace sinter::test::pipelines
