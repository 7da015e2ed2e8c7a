// Every pipeline here is validated, created under the validation layer, and run before and after.
#include <gmock/gmock.h>

#include <algorithm>
#include <array>

#include "device/verify/verify.hpp"
#include "tests/link/judge.hpp"
#include "tests/link/varyings.hpp"

namespace sinter::test::pipelines {
namespace {

using testing::HasSubstr;
using testing::Not;
using Sources = std::vector<Source>;

constexpr const char* kEnv = "vulkan1.2";
constexpr const char* kPrelude = R"(#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : enable
#define AT(n) layout(location = n)
layout(binding = 0) uniform Frame { vec4 a; vec4 b; ivec4 n; } u;
)";

Source stage(const std::string& kind, const std::string& head, const std::string& body) {
  const bool has_mesh = head.find("perprimitiveEXT") != std::string::npos;
  const std::string extension = has_mesh ? "#extension GL_EXT_mesh_shader : enable\n" : "";
  return {kind, kPrelude + extension + head + "\nvoid main() {\n" + body + "\n}\n"};
}
Source vert(const std::string& head, const std::string& body) {
  return stage("vert", "AT(0) in vec4 p; AT(1) in vec4 q;" + head, "gl_Position = p;" + body);
}
/// The factor keeps the result itself from being moved.
Source frag(const std::string& head, const std::string& colour) {
  return stage("frag", "AT(0) out vec4 o;" + head, "o = (" + colour + ") * gl_FragCoord.x;");
}
Source tesc(const std::string& head, const std::string& body) {
  return stage("tesc", "layout(vertices = 3) out;\n#define ID gl_InvocationID\n" + head,
               "gl_out[ID].gl_Position = gl_in[ID].gl_Position; gl_TessLevelOuter[ID] = 2;"
               "if (ID == 0) gl_TessLevelInner[0] = 2;" +
                   body);
}
Source tese(const std::string& head, const std::string& body) {
  return stage("tese", "layout(triangles) in;" + head,
               "gl_Position = mat3x4(gl_in[0].gl_Position, gl_in[1].gl_Position,"
               "gl_in[2].gl_Position) * gl_TessCoord;" +
                   body);
}

Judge& judge() {
  static Judge shared(3);
  return shared;
}

/// Such as "a.xy>0.2 b:constant".
std::string summary(const LinkedInterface& interface) {
  constexpr std::array kFates = {":removed", ":constant", ":forward", ":back",
                                 ":merged",  "",          ":kept"};
  std::string text;
  for (const Varying& row : interface.varyings) {
    text += (text.empty() ? "" : " ") + (row.from ? row.name : "new");
    text += kFates[static_cast<std::size_t>(row.fate)];
    if (row.to)
      text += ">" + std::to_string(row.to->location) + "." + std::to_string(row.to->component);
    if (row.made_flat) text += ":flat";
  }
  return text;
}

struct Outcome {
  Linked linked;

  std::string table(std::size_t interface = 0) const {
    return summary(linked.interfaces.at(interface));
  }
  std::string code(std::size_t stage) const { return disassemble(linked.stages.at(stage)); }
};

enum class Driver { MustAgree, MayLackFeature };

Outcome check(const Sources& sources, LinkOptions options = {}, Driver driver = Driver::MustAgree) {
  options.optimizer.verify_each = true;
  const Stages before = compile(sources, kEnv);
  Result<Linked> linked = link_stages(before, options);
  if (!linked) throw std::runtime_error(linked.error().message);
  const Judgement judgement = judge().judge(before, *linked, kEnv);
  EXPECT_EQ(judgement.fault, "");
  EXPECT_TRUE(judgement.is_same || driver == Driver::MayLackFeature)
      << testing::PrintToString(judgement.tally);
  return {*std::move(linked)};
}

const LinkOptions kSeeAll = {.layout = {.all = true}};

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
  EXPECT_EQ(with("", "a * 2 - b"), "a:back b:back new>0.0");
  EXPECT_EQ(with("", "a * b"), "a>0.0 b>0.2");
  EXPECT_EQ(with("flat", "sin(a * b)"), "a:back b:back new>0.0");
  EXPECT_EQ(with("", "a * u.a.xy * b"), "a>0.0 b>0.2");
}

TEST(Link, MovesADivisionAcrossInterpolationOnlyIfItStaysFinite) {
  const auto table = [](const std::string& divisor) {
    return check({vert("AT(0) out float a;", "a = q.x;"),
                  frag("AT(0) in float a;", "vec4(a / " + divisor + ")")},
                 kSeeAll)
        .table();
  };
  EXPECT_THAT(table("3.0"), HasSubstr("a:back"));
  EXPECT_EQ(table("u.a.x"), "a>0.0");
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

TEST(Link, AFrozenConstantSettlesTheSizeOfAVarying) {
  const std::string size = "layout(constant_id = 4) const int n = 3;";
  const Sources sources = {
      vert(size + "AT(0) out float a[n];", "for (int i = 0; i < n; ++i) a[i] = q[i];"),
      frag("AT(1) in float b;", "vec4(b)")};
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

TEST(Link, ControlStoresAreNeverWidened) {
  const Outcome outcome = check(
      {vert("AT(0) out vec4 v;", "v = q;"),
       tesc("AT(0) in vec4 v[]; AT(0) patch out vec2 a; AT(1) out float b[]; AT(2) out float c[];",
            "if (ID == 0) a.x = v[0].x; if (ID == 1) a.y = v[1].y; b[ID] = v[ID].z;"
            "barrier(); c[ID] = b[(ID + 1) % 3];"),
       tese("AT(0) patch in vec2 a; AT(2) in float c[]; AT(0) out vec4 w;",
            "w = vec4(a, c[0], c[1]) * gl_TessCoord.x;"),
       frag("AT(0) in vec4 w;", "w")});
  EXPECT_EQ(outcome.table(1), "b>0.0 c>0.1 a>1.0");
  EXPECT_THAT(outcome.code(1), Not(HasSubstr("_ptr_Output_v2float")));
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

TEST(Link, NamesBothSidesOfAMismatch) {
  const auto error = [](const Sources& sources) {
    const Result<Linked> linked = link_stages(compile(sources, kEnv), {.labels = {"one", "two"}});
    return linked || linked.error().kind != ErrorKind::InvalidInput ? "" : linked.error().message;
  };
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

/// Declares the global variables last, and both there and in the entry point in a random order.
Words shuffle_variables(const Words& module, std::uint32_t seed) {
  enum : std::uint32_t { kEntryPoint = 15, kFunction = 54, kVariable = 59 };
  Dice dice(seed);
  const auto shuffle = [&](auto items) {
    for (std::size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[dice.below(i)]);
  };
  Words result(module.begin(), module.begin() + 5);
  std::vector<Words> variables;
  auto at = module.begin() + 5;
  for (; (*at & 0xFFFF) != kFunction; at += *at >> 16) {
    Words inst(at, at + (*at >> 16));
    if ((*at & 0xFFFF) == kEntryPoint) shuffle(std::span(inst).subspan(5));  // After "main".
    if ((*at & 0xFFFF) == kVariable) {
      variables.push_back(inst);
    } else {
      result.insert(result.end(), inst.begin(), inst.end());
    }
  }
  shuffle(std::span(variables));
  for (const Words& variable : variables)
    result.insert(result.end(), variable.begin(), variable.end());
  result.insert(result.end(), at, module.end());
  return result;
}

TEST(Link, TheOrderOfDeclarationsDoesNotMatter) {
  for (std::uint32_t seed = 1; seed <= 20; ++seed) {
    RandomPipeline pipeline = generate(seed);
    pipeline.options.optimizer.strip_debug = false;
    const Stages stages = compile(pipeline.sources, pipeline.env);
    const auto result = [&](std::uint32_t order) {
      Stages shuffled;
      for (const Words& words : stages) shuffled.push_back(shuffle_variables(words, order));
      const Linked linked = *link_stages(shuffled, pipeline.options);
      std::string text;
      for (const LinkedInterface& interface : linked.interfaces) text += summary(interface) + "\n";
      for (const Words& words : linked.stages) {
        const std::string code = disassemble(words);
        text += code.substr(code.find("OpFunction "));
      }
      return text;
    };
    EXPECT_EQ(result(1), result(2)) << "seed " << seed;
  }
}

TEST(Link, RandomPipelines) {
  constexpr std::uint32_t kOnTheDriver = 20;
  Judge validator(0);
  Tally totals;
  for (std::uint32_t seed = 1; seed <= 60; ++seed) {
    const RandomPipeline pipeline = generate(seed);
    const Stages before = compile(pipeline.sources, pipeline.env);
    const Result<Linked> linked = link_stages(before, pipeline.options);
    ASSERT_TRUE(linked) << "seed " << seed << ": " << linked.error().message;
    const Judgement judgement =
        (seed <= kOnTheDriver ? judge() : validator).judge(before, *linked, pipeline.env);
    EXPECT_EQ(judgement.fault, "") << "seed " << seed;
    for (const auto& [what, times] : judgement.tally)
      totals[what] += seed <= kOnTheDriver ? times : 0;
  }
  EXPECT_GE(totals["same on the driver"], kOnTheDriver * 3 / 4);
  for (const std::string fate : {"removed", "constant", "moved to consumer", "moved to producer",
                                 "merged", "made flat", "packed", "kept"}) {
    EXPECT_GT(totals["components " + fate], 0) << fate;
  }
}

}  // namespace
}  // namespace sinter::test::pipelines
