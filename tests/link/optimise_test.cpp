// What is removed, propagated, merged, made flat or moved.
#include "tests/link/fixture.hpp"

namespace sinter::test::pipelines {
namespace {

TEST(Link, RemovesUnreadOutputsWithTheirCodeAndResources) {
  const Outcome outcome = check(
      {vert("layout(binding = 1) uniform sampler2D heights; AT(0) out vec4 a; AT(3) out vec4 b;",
            "a = textureLod(heights, q.xy, 0); b = p;"),
       frag("AT(3) in vec4 b;", "sin(b).yyyw")});
  EXPECT_EQ(outcome.table(), "a:removed b.x:removed b.y>0.0 b.z:removed b.w>0.1");
  EXPECT_THAT(outcome.code(0), Not(HasSubstr("Image")));
  // What was never used is part of the outer interface.
  EXPECT_THAT(outcome.code(0), HasSubstr("%u = OpVariable"));
}

TEST(Link, KeepsVertexInputsEvenWhenPruning) {
  const Outcome outcome = check({vert("AT(0) out vec4 a;", "a = q;"), frag("", "vec4(1)")},
                                {.optimizer = {.prune_unused = true}});
  EXPECT_THAT(outcome.code(0), HasSubstr("OpDecorate %q Location 1"));
  EXPECT_THAT(outcome.code(0), Not(HasSubstr("%u = OpVariable")));
}

TEST(Link, PropagatesConstantsAndDeadnessThroughEveryStage) {
  const Outcome outcome =
      check({frag("AT(0) in vec3 c;", "c.xyxy"), vert("AT(0) out vec3 a;", "a = vec3(2, q.xy);"),
             tese("AT(0) in vec3 b[]; AT(0) out vec3 c;", "c = b[1] * 3;"),
             tesc("AT(0) in vec3 a[]; AT(0) out vec3 b[];", "b[ID] = a[ID];")});
  EXPECT_EQ(outcome.table(0), "a.x:constant a.y>0.0 a.z:removed");
  EXPECT_EQ(outcome.table(2), "c.x:constant c.y>0.0:flat c.z:removed");
  EXPECT_THAT(outcome.code(0), HasSubstr("%float_6"));
}

TEST(Link, MovesAUniformReadOnlyWhereTheLayoutAllows) {
  const Sources sources = {
      vert("layout(push_constant) uniform P { layout(offset = 16) float k; }; AT(0) out vec2 a;",
           "a = vec2(u.a.y * 2, k);"),
      frag("AT(0) in vec2 a;", "a.xyxy")};
  const auto with = [&](std::uint32_t stages, std::uint32_t size) {
    return check(sources, {.layout = {false, {{0, 0, stages}}, {{0x11, 16, size}}}}).table();
  };
  EXPECT_EQ(check(sources).table(), "a>0.0:flat");
  EXPECT_EQ(check(sources, kSeeAll).table(), "a:forward");
  EXPECT_EQ(with(0x11, 2), "a.x:forward a.y>0.0:flat");
  EXPECT_EQ(with(0x01, 4), "a.x>0.0:flat a.y:forward");
}

TEST(Link, LeavesCostlyUniformCodeAndASecondPushBlockBehind) {
  EXPECT_EQ(check({vert("layout(push_constant) uniform P { float k; }; AT(0) out vec2 a;",
                        "a = vec2(sin(cos(exp(u.a.x))), k);"),
                   frag("layout(push_constant) uniform P { layout(offset = 4) float j; };"
                        "AT(0) in vec2 a;",
                        "vec4(a, j, 1)")},
                  kSeeAll)
                .table(),
            "a>0.0:flat");
}

TEST(Link, StagesThatBothHavePushConstantsUseTheirOwnBlocks) {
  const Outcome outcome = check(
      {vert("layout(push_constant) uniform P { float i; float j; float k; };"
            "AT(0) flat out vec3 a;",
            "a = vec3(i, j, q.x);"),
       frag("layout(push_constant) uniform Q { layout(offset = 4) float j; float k; float l; };"
            "AT(0) flat in vec3 a;",
            "vec4(a.xy, a.z * k, l)")},
      kSeeAll);
  EXPECT_EQ(outcome.table(), "a.x>0.0 a.y:forward a.z:back new>0.1");
  for (const std::string& code : {outcome.code(0), outcome.code(1)}) {
    EXPECT_EQ(code.find("= OpVariable %_ptr_PushConstant"),
              code.rfind("= OpVariable %_ptr_PushConstant"));
  }
}

TEST(Link, ABufferReadAfterAnEarlyExitStaysInItsStage) {
  const std::string push = "layout(push_constant) uniform P { float k; };";
  const auto backward = [&](const std::string& start, const std::string& factor, Level level) {
    const std::string head = push +
                             "AT(0) flat in float a; AT(0) out vec4 o;"
                             "void leave() { if (gl_FragCoord.x < 4) discard; }";
    return check({vert("AT(0) flat out float a;", "a = q.x;"),
                  stage("frag", head, start + "o = vec4(a * " + factor + ", gl_FragCoord.xyx);")},
                 {.optimizer = {.level = level}, .layout = {.all = true}})
        .table();
  };
  for (const Level level : {Level::Speed, Level::None}) {
    EXPECT_EQ(backward("", "u.a.x", level), "a:back new>0.0");
    EXPECT_EQ(backward("if (u.n.x == 0) return;", "u.a.x", level), "a>0.0");
    EXPECT_EQ(backward("leave();", "u.a.x", level), "a>0.0");
    EXPECT_EQ(backward("leave();", "k", level), "a:back new>0.0");
  }
  const auto forward = [](const std::string& start) {
    return check({vert("", ""), tesc("AT(0) out float a[];", start + "a[ID] = u.a.x;"),
                  tese("AT(0) in float a[];", "if (u.n.x != 0) gl_Position.x += a[0];"),
                  frag("", "vec4(1)")},
                 {.optimizer = {.level = Level::None}, .layout = {.all = true}})
        .table(1);
  };
  EXPECT_EQ(forward(""), "a:forward");
  EXPECT_EQ(forward("if (u.n.x == 0) return;"), "a>0.0");
}

TEST(Link, ArithmeticThatMustNotWrapStaysBehindItsGuard) {
  Stages stages = compile({vert("AT(0) flat out int a;", "a = gl_VertexIndex;"),
                           stage("frag", "AT(0) flat in int a; AT(0) out vec4 o;",
                                 "o = vec4(0); if (gl_FragCoord.x < 4) o.x = a * 3;")},
                          kEnv);
  EXPECT_EQ(check_binaries(stages).table(), "a:back new>0.0");

  std::string text = disassemble(stages[1]);
  const std::size_t end = text.find(" = OpIMul");
  const std::size_t start = text.rfind('%', end);
  const std::string decoration = "OpDecorate " + text.substr(start, end - start) + " NoSignedWrap ";
  stages[1] = assemble(text.insert(text.find("OpDecorate"), decoration), kEnv);
  EXPECT_EQ(check_binaries(stages).table(), "a>0.0");
}

TEST(Link, CodeStaysWithItsFloatModes) {
  const auto table = [](const std::string& in_vertex, const std::string& in_fragment) {
    return check({vert(in_vertex + "AT(0) out vec2 a;", "a = vec2(u.a.x * 3, q.x);"),
                  frag(in_fragment + "AT(0) in vec2 a;", "vec4(a.x, a.y / 3, 1, 1)")},
                 kSeeAll, Driver::MayLackFeature)
        .table();
  };
  // SignedZeroInfNanPreserve
  const std::string mode =
      "\n#extension GL_EXT_spirv_intrinsics : require\n"
      "spirv_execution_mode(capabilities = [4466], 4461, 32);";
  EXPECT_EQ(table("", ""), "a.x:forward a.y:back new>0.0");
  EXPECT_EQ(table(mode, ""), "a>0.0");
  EXPECT_EQ(table("", mode), "a>0.0");
}

TEST(Link, MergesLanesThatAreEqualAndInterpolatedAlike) {
  EXPECT_EQ(check({vert("AT(0) out vec2 a; AT(1) out vec2 b; AT(2) noperspective out float c;",
                        "a = q.xy + vec2(1, 2); b = q.xy + vec2(1, 3); c = a.x;"),
                   frag("AT(0) in vec2 a; AT(1) in vec2 b; AT(2) noperspective in float c;",
                        "vec4(a, b) * c")})
                .table(),
            "a>0.0 b.x:merged>0.0 b.y>0.2 c>1.0");
}

TEST(Link, MergesOnlyWhatIsEqualAtEveryEmit) {
  EXPECT_EQ(check({stage("geom",
                         "layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;"
                         "AT(0) in vec2 v[]; AT(0) out vec4 a;\n"
                         "#define EMIT(i) gl_Position = gl_in[i].gl_Position; EmitVertex();",
                         "a = vec4(v[0].xxx, 1); EMIT(0) a = vec4(v[1].xxx, 1); EMIT(1)"
                         "a = vec4(v[2].xxy, 2); EMIT(2)"),
                   frag("AT(0) in vec4 a;", "a")})
                .table(),
            "a.x>0.0 a.y:merged>0.0 a.zw>0.1");
}

TEST(Link, ConvergentValuesFillGapsRatherThanTakeALocation) {
  const auto with = [](const std::string& type, const std::string& colour) {
    return check({vert("AT(0) out " + type + " a; AT(1) out float b;",
                       "a = " + type + "(q); b = gl_InstanceIndex + u.a.x;"),
                  frag("AT(0) in " + type + " a; AT(1) in float b;", colour)})
        .table();
  };
  EXPECT_EQ(with("vec3", "vec4(a, b)"), "a>0.0 b>0.3");
  EXPECT_EQ(with("vec4", "vec4(a.xyz * a.w, b)"), "a>0.0 b>1.0:flat");
}

TEST(Link, ADivergentBranchIsNotConvergent) {
  EXPECT_EQ(check({vert("AT(0) out float a;", "a = u.a.x; if (q.x > 0.5) return; a = u.a.y;"),
                   frag("AT(0) in float a;", "vec4(a)")},
                  kSeeAll)
                .table(),
            "a>0.0");
}

TEST(Link, MovesOnlyAffineCodeAcrossInterpolation) {
  const auto with = [](const std::string& qualifier, const std::string& value) {
    const auto head = [&](const std::string& direction) {
      return "AT(0) " + qualifier + direction + "a; AT(1) " + qualifier + direction + "b;";
    };
    return check({vert(head(" out vec2 "), "a = q.xy; b = q.zw;"),
                  frag(head(" in vec2 "), "(" + value + ").xyxy")})
        .table();
  };
  EXPECT_EQ(with("", "a / 2 - b / 4"), "a:back b:back new>0.0");
  EXPECT_EQ(with("", "a * b"), "a>0.0 b>0.2");
  EXPECT_EQ(with("flat", "sin(a * b)"), "a:back b:back new>0.0");
  EXPECT_EQ(with("", "a * u.a.xy * b"), "a>0.0 b>0.2");
}

TEST(Link, KeepsAPreciseUniformReadFromARelaxedTwin) {
  const auto table = [](const std::string& precision) {
    const auto block = [](const std::string& p) {
      return "layout(binding = 1) uniform B { " + p + " float k; };";
    };
    return check({vert(block("highp") + "AT(0) out float a;", "a = k;"),
                  frag(block(precision) + "AT(0) in float a;", "vec4(a, k, sin(a), 1)")},
                 kSeeAll)
        .table();
  };
  EXPECT_EQ(table("highp"), "a:forward");
  EXPECT_EQ(table("mediump"), "a>0.0:flat");
}

}  // namespace
}  // namespace sinter::test::pipelines
