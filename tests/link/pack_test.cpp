// Where the remaining varyings go, and what must stay as it is.
#include "tests/link/fixture.hpp"
#include "verify/verify.hpp"

namespace sinter::test::pipelines {
namespace {

TEST(Link, PacksByClassAndPassesMixedTypesAsBits) {
  const std::string head =
      "AT(0) flat IO int a; AT(1) IO vec3 b; AT(2) flat IO double c;"
      "AT(3) centroid IO float d; AT(4) flat IO float e; AT(5) IO float f;";
  const Outcome outcome = check(
      {vert("\n#define IO out\n" + head,
            "a = -gl_VertexIndex; b = q.xyz; c = p.x; d = p.y; e = p.z; f = q.w;"),
       frag("\n#define IO in\n" + head, "vec4(b, f) * vec4((a + u.n.x) * d, float(c), e, 1)")});
  EXPECT_EQ(outcome.table(), "a>1.2 b>0.0 c>1.0 d>2.0 e>1.3 f>0.3");
  EXPECT_THAT(outcome.code(1), HasSubstr("%b_f = OpVariable %_ptr_Input_v4float"));
  EXPECT_THAT(outcome.code(1), HasSubstr("%c_a_e = OpVariable %_ptr_Input_v4uint"));
  EXPECT_THAT(outcome.code(0), HasSubstr("OpDecorate %d Centroid"));
}

TEST(Link, PairsFlatHalvesOrWidensThoseThatAreOnlyStored) {
  const std::string head = "AT(0) flat IO f16vec4 a; AT(1) flat IO vec2 b; AT(2) IO f16vec2 c;";
  const auto with = [&](const std::string& arithmetic) {
    return check({vert("\n#define IO out\n" + head,
                       "a = f16vec4(q); b = p.xy; c = f16vec2(p.zw)" + arithmetic + ";"),
                  frag("\n#define IO in\n" + head, "vec4(a" + arithmetic + ") * vec4(b, vec2(c))")},
                 {}, Driver::MayLackFeature)
        .table();
  };
  EXPECT_EQ(with(" * 3.0hf"), "a.x>0.0 a.yz>0.0 a.w>0.1 b>0.2 c>1.0");
  EXPECT_EQ(with(""), "a>0.0 b>1.0 c>2.0");
}

TEST(Link, AHalfThatIsOnlyCopiedMeetsNoConversion) {
  const std::string block = "layout(binding = 1) buffer B { f16vec2 from; f16vec2 to; };";
  const Outcome outcome =
      check({vert("readonly " + block + "AT(3) flat out f16vec2 a;", "a = from;"),
             stage("frag", block + "AT(3) flat in f16vec2 a;", "to = a;")},
            {}, Driver::MayLackFeature);
  EXPECT_EQ(outcome.table(), "a:kept>3.0");
  EXPECT_THAT(outcome.code(0) + outcome.code(1), Not(HasSubstr("OpFConvert")));
}

TEST(Link, AFrozenConstantSettlesTheSizeOfAVarying) {
  const std::string size = "layout(constant_id = 4) const int n = 3;";
  const Sources sources = {
      vert(size + "AT(0) out float a[n];", "for (int i = 0; i < n; ++i) a[i] = q[i];"),
      frag("AT(0) in float b[2];", "vec4(b[1])")};
  const Stages stages = compile(sources, kEnv);
  const auto with = [&](std::vector<Specialization> values) {
    const Result<Linked> linked =
        link_stages(stages, {.optimizer = {.specializations = std::move(values)}});
    return linked ? summary(linked->interfaces[0]) : linked.error().message;
  };
  EXPECT_EQ(with({}), "a[0]:kept>0.0 a[1]:kept>1.0 a[2]:kept>2.0");
  EXPECT_EQ(with({{"n", std::uint64_t{2}}}), "a[0]:removed a[1]>0.0");
  EXPECT_EQ(with({{5U, std::uint64_t{2}}}), "there is no specialisation constant 5");
}

TEST(Link, AnInputReadWithInterpolateAtStaysAnInput) {
  const Outcome outcome = check(
      {vert("AT(0) centroid out vec2 a; AT(1) centroid out vec2 b;", "a = q.xy; b = vec2(q.x, 1);"),
       frag("AT(0) centroid in vec2 a; AT(1) centroid in vec2 b;",
            "vec4(a, interpolateAtOffset(b, vec2(0.25)))")});
  EXPECT_EQ(outcome.table(), "a>0.0 b>0.2");
  EXPECT_THAT(outcome.code(1), HasSubstr("InterpolateAtOffset %a_b"));
  EXPECT_THAT(outcome.code(1), HasSubstr("OpDecorate %a_b Centroid"));
}

TEST(Link, SampleShadingStaysOn) {
  for (const char* colour : {"a.xyxy", "vec4(1)"}) {
    EXPECT_THAT(check({vert("AT(0) out vec2 a;", "a = vec2(1, 2);"),
                       frag("AT(0) sample in vec2 a;", colour)})
                    .code(1),
                HasSubstr("OpDecorate %a Sample"));
  }
}

TEST(Link, SampleShadingOutlivesTheLastReadOfTheSampleIndex) {
  const Outcome outcome = check({vert("AT(0) flat out int a;", "a = 0;"),
                                 frag("AT(0) flat in int a;", "vec4(1 + a * gl_SampleID)")},
                                {.optimizer = {.prune_unused = true}});
  EXPECT_EQ(outcome.table(), "a:constant");
  EXPECT_THAT(outcome.code(1), HasSubstr("%o %gl_SampleID"));
}

TEST(Link, InvariantOutputsKeepTheirCodeAndWhatFeedsIt) {
  const Outcome own = check({vert("AT(0) invariant out vec2 a;", "a = vec2(u.a.x * 3, q.x);"),
                             frag("AT(0) in vec2 a;", "(a * 2).xyxy")},
                            kSeeAll);
  EXPECT_EQ(own.table(), "a>0.0");
  EXPECT_THAT(own.code(0), HasSubstr("OpDecorate %a Invariant"));
  EXPECT_EQ(
      check({vert("AT(0) out float a;", "a = 0.1;"),
             tesc("AT(0) in float a[]; AT(0) out float b[];", "b[ID] = a[ID];"),
             tese("invariant gl_Position; AT(0) in float b[];", "gl_Position.x += sin(b[0]);"),
             frag("", "vec4(1)")})
          .table(),
      "a>0.0");
}

/// For what GLSL cannot say.
Words edited(const Words& stage, const std::string& from, const std::string& to) {
  std::string text = disassemble(stage);
  return assemble(text.replace(text.find(from), from.size(), to), kEnv);
}

TEST(Link, InvariantStaysOnEachSideThatHadIt) {
  Stages stages =
      compile({vert("AT(0) invariant out vec2 a; AT(1) out vec2 b;", "a = q.xy; b = q.zw;"),
               frag("AT(0) in vec2 a; AT(1) in vec2 b;", "vec4(a, b)")},
              kEnv);
  stages[1] = edited(stages[1], "OpDecorate %a ", "OpDecorate %a Invariant\nOpDecorate %a ");
  for (const bool pack : {true, false}) {
    const Outcome outcome = check_binaries(stages, {.pack = pack});
    const auto is_invariant = HasSubstr(pack ? "%a_b Invariant" : "%a Invariant");
    EXPECT_THAT(outcome.code(0), is_invariant);
    EXPECT_THAT(outcome.code(1), is_invariant);
  }
}

TEST(Link, ComponentsThatAreInterpolatedOtherwiseStayApart) {
  const std::string head = "AT(0) IO vec2 a; layout(location = 0, component = 2) IO vec2 b;";
  Stages stages = compile({vert("\n#define IO out\n" + head, "a = q.xy; b = q.zw;"),
                           frag("\n#define IO in\n" + head, "vec4(a, b)")},
                          kEnv);
  stages[1] = edited(stages[1], "OpDecorate %b ", "OpDecorate %b Flat\nOpDecorate %b ");
  for (const bool pack : {true, false}) {
    const Outcome outcome = check_binaries(stages, {.pack = pack});
    EXPECT_EQ(outcome.table(), "a:kept>0.0 b:kept>0.2");
    EXPECT_THAT(outcome.code(1), testing::AllOf(HasSubstr("%b Flat"), Not(HasSubstr("%a Flat"))));
  }
}

TEST(Link, NeitherThePatchesNorTheVerticesHighestLocationRises) {
  const std::string head = "AT(0) patch IO vec4 c; AT(1) IO vec4 a[]; AT(2) IO vec4 b[];";
  Stages stages = compile(
      {vert("AT(0) out vec4 v;", "v = q;"),
       tesc("AT(0) in vec4 v[];\n#define IO out\n" + head,
            "a[ID] = v[ID]; b[ID] = sin(v[ID]); c = v[0].wzyx;"),
       tese("\n#define IO in\n" + head, "gl_Position += a[1] * b[2] * c * gl_TessCoord.x / 9;"),
       frag("", "vec4(1)")},
      kEnv);
  EXPECT_EQ(check_binaries(stages).table(1), "a>1.0 b>2.0 c>0.0");
  // Some compilers number the two kinds apart.
  for (const std::size_t i : {1, 2})
    stages[i] = edited(stages[i], "%b Location 2", "%b Location 0");
  EXPECT_EQ(link_stages(stages, {})->interfaces[1].locations_after, 2U);
  EXPECT_EQ(summary(link_stages(stages, {})->interfaces[1]), "b>0.0 a>1.0 c>0.0");
}

TEST(Link, APositionThatPassesThroughAGeometryStageIsStored) {
  const Stages stages = compile({vert("", "gl_PointSize = q.x;"), {"geom", R"(#version 460
      #extension GL_NV_geometry_shader_passthrough : require
      layout(triangles) in;
      layout(passthrough) in gl_PerVertex { vec4 gl_Position; } gl_in[];
      void main() { gl_Layer = gl_PrimitiveIDIn % 6; })"}},
                                kEnv);
  const Result<Linked> linked = link_stages(stages, {.optimizer = {.prune_unused = true}});
  ASSERT_TRUE(linked) << linked.error().message;
  for (const Words& words : linked->stages) EXPECT_EQ(validation_error(words, kEnv), "");
  EXPECT_THAT(disassemble(linked->stages[0]),
              testing::ContainsRegex("OpAccessChain %_ptr_Output_v4float"));
  EXPECT_THAT(disassemble(linked->stages[1]), HasSubstr("%gl_in PassthroughNV"));
}

TEST(Link, KeepsWhatIsIndexedCapturedOrAskedFor) {
  const Outcome outcome = check(
      {vert("AT(0) out float a[2]; layout(location = 2, xfb_buffer = 1, xfb_offset = 4) out vec2 b;"
            "AT(3) out float c; AT(7) out float d;",
            "a = float[](q.x, q.y); b = q.zw; c = 1; d = p.x;"),
       frag("AT(0) in float a[2]; AT(7) in float d;", "vec4(a[u.n.x & 1] * d)")},
      {.keep = {3}});
  EXPECT_EQ(outcome.table(), "a[0]:kept>0.0 a[1]:kept>1.0 b:kept>2.0 c:kept>3.0 d>4.0");
  EXPECT_EQ(outcome.linked.interfaces[0].varyings[0].reason, "it is indexed dynamically");
  EXPECT_THAT(outcome.code(0), HasSubstr("OpDecorate %b Offset 4"));
}

TEST(Link, ACapturedMemberLetsTheRestOfItsBlockGo) {
  const auto block = [](const std::string& captured) {
    return " B { vec4 unread; " + captured + " flat vec2 kept; vec2 a; float b[2]; } v;";
  };
  const Outcome outcome =
      check({vert("layout(location = 0, xfb_buffer = 1, xfb_stride = 32) out" +
                      block("layout(xfb_offset = 8)"),
                  "v.unread = p; v.kept = q.xy; v.a = vec2(q.z, 1); v.b = float[](q.w, p.x);"),
             frag("AT(0) in" + block(""), "vec4(v.kept * v.a, v.b[0], v.b[1])")});
  EXPECT_EQ(outcome.table(),
            "v.unread:removed v.kept:kept>1.0 v.a.x>0.0 v.a.y:constant v.b[0]>0.1 v.b[1]>0.2");
  for (const std::string decoration : {"Offset 8", "XfbBuffer 1", "XfbStride 32", "Flat"}) {
    EXPECT_THAT(outcome.code(0), HasSubstr("OpDecorate %v_kept " + decoration));
  }
}

TEST(Link, TheVerifierSeesTransformFeedback) {
  const auto side = [](const std::string& layout) {
    std::vector<device::Binary> binaries;
    for (const Words& words :
         compile({vert("layout(location = 0, xfb_stride = 16, " + layout + ") out vec2 b;",
                       "b = q.zw;"),
                  frag("", "vec4(1)")},
                 kEnv)) {
      binaries.push_back(*device::load_binary(as_bytes(words)));
    }
    return binaries;
  };
  EXPECT_THAT(
      device::verify(*device::Device::open(), side("xfb_offset = 4"), side("xfb_offset = 8"))
          .message,
      HasSubstr("transform feedback buffer 0, vertex 0 (b.x)"));
}

TEST(Link, WithoutPackingSurvivorsStayInPlace) {
  EXPECT_EQ(check({vert("AT(2) out vec4 a; AT(5) out float b;", "a = vec4(1, q.xyz); b = u.a.x;"),
                   frag("AT(2) in vec4 a; AT(5) in float b;", "vec4(a.xyw, b)")},
                  {.pack = false})
                .table(),
            "a.x:constant a.y:kept>2.1 a.z:removed a.w:kept>2.3 b:kept>5.0:flat");
}

TEST(Link, MeshOutputsPackByVertexAndByPrimitive) {
  const std::string head =
      "AT(0) IO float a V; AT(1) perprimitiveEXT IO float b V; AT(2) IO vec2 c V;";
  EXPECT_EQ(check({stage("mesh",
                         "layout(triangles, max_vertices = 3, max_primitives = 1) out;\n"
                         "#define IO out\n#define V []\n" +
                             head,
                         "SetMeshOutputsEXT(3, 1); b[0] = u.a.x;"
                         "for (int i = 0; i < u.n.x; ++i) { a[i] = i; c[i] = vec2(-i, 1); }"),
                   frag("\n#define IO in\n#define V\n" + head, "vec4(a, b, c)")},
                  {}, Driver::MayLackFeature)
                .table(),
            "a>0.0 b>1.0 c.x>0.1 c.y:constant");
}

}  // namespace
}  // namespace sinter::test::pipelines
