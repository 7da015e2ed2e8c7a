#include <gmock/gmock.h>

#include <array>
#include <cfenv>
#include <cmath>
#include <stdexcept>

#include <algorithm>

#include "sinter/reflection.hpp"
#include "tests/preamble/generator.hpp"
#include "tests/preamble/shaders.hpp"
#include "tests/support/driver.hpp"
#include "tests/support/result.hpp"
#include "tests/support/spirv.hpp"

namespace sinter::test::preambles {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::Not;
using testing::ThrowsMessage;
using Kind = Preamble::Read::Kind;

// What is movable.

TEST(Movable, UniformsAndPushConstants) {
  const Hoisted hoisted = hoist({fragment("o.x += slow(u.a.y * p.a.z); o.y += u.n.x / p.n.y;")});
  EXPECT_THAT(hoisted.stage, Not(HasSubstr("Glsl")));
  const Preamble& preamble = hoisted.preamble.value();
  EXPECT_THAT(preamble.layout, ElementsAre(Preamble::Word::Float, Preamble::Word::Float));
  EXPECT_EQ(preamble.stage_flags, 0x10);
  EXPECT_EQ(preamble.storage_binding, 9);
  EXPECT_THAT(preamble.reads, ElementsAre(FieldsAre(Kind::PushConstants, 0, 0, 8, 16),
                                          FieldsAre(Kind::UniformBuffer, 0, 0, 4, 16)));
}

TEST(Movable, EveryLayoutOfABlock) {
  const std::string globals = R"(
struct Light { vec3 colour; float range; mat2 turn; };
layout(binding = 2) uniform More { layout(row_major) mat3x2 r; Light lights[3]; } more;)";
  EXPECT_TRUE(moves("GlslAtan", fragment(R"(
    Light light = more.lights[uint(p.n.x) % 3];
    o.xy += slow(more.r * light.colour + more.r[p.n.y & 1]) * light.range;
    o.zw += slow(light.turn[1]) + u.list[p.n.z & 3][p.n.w & 3];)",
                                         globals)));
}

TEST(Movable, InEveryVersionOfSpirv) {
  for (const char* env : {"vulkan1.0", "vulkan1.2"}) {
    EXPECT_TRUE(moves("GlslAtan", fragment("o += p.n.x > 1 ? slow(u.a) : p.a;"), {.env = env}));
  }
}

const std::string kBuffers = R"(
layout(binding = 2) readonly buffer In { int n; vec2 data[]; } b;
layout(binding = 3) readonly restrict buffer Apart { float x; } apart;
layout(binding = 4) buffer Out { float x; } written;
layout(binding = 5, rgba32f) readonly uniform image2D texels;)";

TEST(Movable, SizesAndMemoryThatIsOnlyRead) {
  EXPECT_TRUE(moves("ImageQuerySizeLod", fragment("o.xy /= vec2(textureSize(image, 0));")));
  EXPECT_TRUE(moves("ArrayLength", fragment("o.x += slow(b.data.length() * 0.01);", kBuffers)));
  EXPECT_TRUE(moves("GlslAtan", fragment("o.xy += slow(b.data[b.n & 3]);", kBuffers)));
  EXPECT_TRUE(moves("ImageRead", fragment("o += imageLoad(texels, u.n.xy & 7);", kBuffers)));
  EXPECT_TRUE(moves("ImageFetch", fragment("o += texelFetch(image, u.n.xy & 7, 0);")));
}

TEST(Movable, NotMemoryThatThePipelineMayWrite) {
  EXPECT_TRUE(stays("GlslAtan", fragment("o.x = slow(b.data[0].x); written.x = 1;", kBuffers)));
  EXPECT_TRUE(
      stays("ImageRead", fragment("o = imageLoad(texels, u.n.xy); written.x = 1;", kBuffers)));
  // An older glslang decorates the members instead of the variable.
  if (spirv_tools_year() >= 2025) {
    EXPECT_TRUE(moves("GlslAtan", fragment("o.x += slow(apart.x); written.x = 1;", kBuffers)));
  }
  EXPECT_TRUE(stays("GlslAtan", fragment("o.x = slow(c.x);",
                                         "layout(binding = 2) coherent buffer C { float x; } c;")));
  const Hoisted hoisted =
      hoist({vertex("written.x = 1;", kBuffers), fragment("o.x += slow(b.data[0].x);", kBuffers)});
  EXPECT_FALSE(hoisted.preamble);
}

TEST(Movable, NotWhatDiffersBetweenDrawsOrPixels) {
  for (const std::string name : {"gl_DrawID", "gl_BaseVertex", "gl_BaseInstance"}) {
    EXPECT_TRUE(stays("GlslAtan", vertex("v.x = slow(u.a.x + " + name + ");")));
  }
  EXPECT_TRUE(stays("ImageRead", fragment("o += subpassLoad(below);", R"(
    layout(binding = 2, input_attachment_index = 0) uniform subpassInput below;)")));
}

TEST(Movable, SpecialisationConstantsOnlyOnceFrozen) {
  const Source source =
      fragment("o.x += slow(u.a.x * k);", "layout(constant_id = 0) const float k = 2;");
  EXPECT_TRUE(stays("GlslAtan", source));
  EXPECT_THAT(hoist({source}, {.optimizer = {.freeze_specialization = true}}).shader,
              HasSubstr("GlslAtan"));
}

TEST(Movable, ResultsOfUniformBranchesButNotOfLoops) {
  const Hoisted branch = hoist({fragment(R"(
    float x;
    switch (u.n.x) { case 1: x = slow(p.a.x); break; case 2: x = exp(p.a.y); break; default: x = 1; }
    if (u.n.y > 1) x = slow(x) + slow(u.last.x);
    o.x += x;)")});
  EXPECT_THAT(branch.stage, Not(testing::ContainsRegex("if |switch |Select")));
  EXPECT_EQ(branch.preamble.value().layout.size(), 1);
  EXPECT_EQ(run(branch), "same");
  EXPECT_TRUE(stays("GlslAtan", fragment("o.x = slow(v.x > 0.5 ? u.last.x : u.a.y);")));
  EXPECT_TRUE(stays("GlslAtan", fragment(R"(
    float x = 0;
    for (int i = 0; i < u.n.x; ++i) x += p.a.x;
    o.x += slow(x);)")));
}

TEST(Movable, TheUniformLanesOfAVector) {
  const Hoisted hoisted = hoist({fragment("o = slow(vec4(v.xy, u.a.xx));")});
  EXPECT_EQ(hoisted.preamble.value().layout.size(), 1);
  EXPECT_EQ(run(hoisted), "same");
}

TEST(Movable, AConstantTableButNotOneThatIsWritten) {
  const std::string table = "float t[3] = float[](1.5, 2.5, 4.0);";
  EXPECT_TRUE(moves("GlslAtan", fragment(table + "o.x += slow(t[uint(u.n.x) % 3]);")));
  EXPECT_TRUE(stays("GlslAtan", fragment(table + "t[int(v.x)] = 0; o.x += slow(t[u.n.x]);")));
}

// Sampling.

TEST(Sampling, ImplicitBecomesZeroGradients) {
  const Hoisted hoisted = hoist({fragment(R"(
    o += textureOffset(image, u.a.xy, ivec2(1, 2)) + texture(cube, u.a.xyz + 0.1);
    o.x += texture(shadow, u.a.xyz);
    o += texture(sampler2D(parts[u.n.x & 1], filtering), p.a.xy);)",
                                          R"(
    layout(binding = 2) uniform samplerCube cube;
    layout(binding = 3) uniform sampler2DShadow shadow;
    layout(binding = 4) uniform texture2D parts[2];
    layout(binding = 5) uniform sampler filtering;)")});
  EXPECT_THAT(hoisted.stage, Not(HasSubstr("Image")));
  EXPECT_THAT(hoisted.shader,
              HasSubstr("Grad|ConstOffset vec2<f32>(0.0) vec2<f32>(0.0) vec2<i32>"));
  EXPECT_THAT(hoisted.shader, HasSubstr("Grad vec3<f32>(0.0) vec3<f32>(0.0)"));
  EXPECT_FALSE(hoisted.preamble.value().evaluator);
  if (has_old_mesa()) GTEST_SKIP() << "running it needs Mesa 26";
  EXPECT_EQ(run(hoisted), "same");
}

TEST(Sampling, WithABiasStays) {
  EXPECT_TRUE(stays("ImageSample", fragment("o += texture(image, u.a.xy, 1.0);")));
}

TEST(Sampling, StaysIfTheCpuIsToRunThePreamble) {
  const Hoisted hoisted =
      hoist({fragment("o += texture(image, slow(u.a.xy)) / textureSize(image, 0).x;")},
            {.preamble = {.binding = 8, .for_cpu = true}});
  EXPECT_THAT(hoisted.shader, Not(HasSubstr("Image")));
  EXPECT_TRUE(hoisted.preamble.value().evaluator);
  EXPECT_EQ(run(hoisted), "same");
}

TEST(Sampling, KeepsNonUniform) {
  const Hoisted hoisted =
      hoist({fragment("o = texture(many[nonuniformEXT(u.n.x / p.n.x)], u.a.xy);", R"(
    #extension GL_EXT_nonuniform_qualifier : require
    layout(binding = 2) uniform sampler2D many[4];)")},
            {.optimizer = {.disabled_passes = {"uniform"}}});
  EXPECT_THAT(hoisted.shader, HasSubstr("SDiv"));
  EXPECT_THAT(hoisted.stage, testing::ContainsRegex("Load %[0-9]+ @NonUniform"));
}

// Speculation.

TEST(Speculation, AUniformBranchGuardsWhatIsUnsafe) {
  for (const char* body :
       {"if (p.n.y != 0) o.x += p.n.x / p.n.y;", "if (p.n.y == 0) return; o.x += p.n.x / p.n.y;"}) {
    const Hoisted hoisted = hoist({fragment(body)});
    EXPECT_THAT(hoisted.shader, testing::ContainsRegex("if %[0-9]+ \\{\n +%[0-9]+: i32 = SDiv"));
    EXPECT_EQ(run(hoisted), "same");
  }
}

TEST(Speculation, OnlyWhatIsSafeLeavesDivergentCode) {
  for (const std::string opening : {"if (v.x > 0.5) {", "for (int i = 0; i < p.n.w; ++i) {",
                                    "if (v.x > 0.5) discard; {", "if (v.x > 0.5) return; {"}) {
    const auto under = [&](const std::string& x) {
      return fragment(opening + "o *= " + x + "; }");
    };
    EXPECT_TRUE(moves("GlslAtan", under("slow(p.a.x + p.n.x / 3)"))) << opening;
    EXPECT_TRUE(stays("SDiv", under("p.n.x / p.n.y"))) << opening;
    EXPECT_TRUE(stays("GlslAtan", under("slow(u.list[p.n.x])"))) << opening;
    EXPECT_TRUE(stays("ImageSample", under("textureLod(image, p.a.xy, 0)"))) << opening;
  }
}

TEST(Speculation, ABufferIsTrustedAsFarAsItIsAlwaysRead) {
  EXPECT_TRUE(stays("GlslAtan", fragment("o += u.a; if (v.x > 0.5) o *= slow(u.list[1]);")));
  EXPECT_TRUE(moves("GlslAtan", fragment("if (v.x > 0.5) o *= slow(u.list[1]); o += u.last;")));
}

// Floats that must keep their bits.

TEST(Exactness, InvariantOutputsAreLeftAlone) {
  const Source source =
      vertex("gl_Position = u.m * u.k * position; v.x = slow(u.a.x);", "invariant gl_Position;");
  EXPECT_TRUE(stays("MatrixTimesMatrix", source));
  EXPECT_TRUE(moves("GlslAtan", source));
  EXPECT_TRUE(stays("GlslAtan", vertex("if (slow(u.a.x) > 0.5) gl_Position.z = u.last.x;",
                                       "invariant gl_Position;")));
}

TEST(Exactness, SoIsAStageThatFeedsThem) {
  const Source geometry = {"geom", R"(
layout(points) in;
layout(points, max_vertices = 1) out;
layout(location = 0) in vec4 v[];
invariant gl_Position;
void main() { gl_Position = v[0]; EmitVertex(); })"};
  for (const bool links : {false, true}) {
    EXPECT_FALSE(hoist({vertex("v += slow(u.a);"), geometry}, {.links = links}).preamble);
  }
}

TEST(Exactness, PreciseAndExactFloatsStayButIntegersGo) {
  EXPECT_TRUE(stays("FDiv", fragment("precise vec4 x = u.a / p.a; o += x;")));
  const Source both = fragment("o.x += slow(u.a.x); o.y += u.n.x / (p.n.y | 1);");
  const Hoisted hoisted = hoist({both}, {.optimizer = {.exact = true}});
  EXPECT_THAT(hoisted.stage, HasSubstr("GlslAtan"));
  EXPECT_THAT(hoisted.preamble.value().layout, ElementsAre(Preamble::Word::Int));
  EXPECT_EQ(run(hoisted, true), "same");
}

TEST(Exactness, FloatControlsKeepFloatsInTheirStage) {
  EXPECT_TRUE(stays("GlslAtan", fragment("o += slow(u.a);", R"(
    #extension GL_EXT_spirv_intrinsics : require
    spirv_execution_mode(extensions = ["SPV_KHR_float_controls"], capabilities = [4466], 4461, 32);
  )")));
}

// The cost model.

TEST(Choice, NothingChangesIfNothingIsWorthIt) {
  const Hoisted hoisted = hoist({fragment("o *= u.a; o.x = (o.x + p.a.y) + p.a.x; o.y /= p.a.z;")});
  EXPECT_FALSE(hoisted.preamble);
  EXPECT_EQ(hoisted.after[0], *optimize(as_bytes(hoisted.before[0])));
}

TEST(Choice, ShortSpaceGoesToTheDearest) {
  const Source source =
      fragment("o.x *= sqrt(p.a.x); o.y *= slow(p.a.y); o.z *= pow(p.a.z, p.a.w);");
  EXPECT_EQ(hoist({source}).preamble.value().block_bytes(), 12);
  const Hoisted hoisted = hoist({source}, {.preamble = {.binding = 8, .max_bytes = 11}});
  EXPECT_EQ(hoisted.preamble.value().block_bytes(), 8);
  EXPECT_THAT(hoisted.stage, HasSubstr("GlslSqrt"));
  EXPECT_EQ(run(hoisted), "same");
}

TEST(Choice, OneWordServesManyCheapMultiples) {
  const Hoisted hoisted = hoist({fragment("o += slow(p.a.x) * vec4(2, 3, 5, 7);")});
  EXPECT_EQ(hoisted.preamble.value().layout.size(), 1);
}

TEST(Choice, BranchesAndStagesShareEqualWork) {
  const Hoisted hoisted = hoist(
      {vertex("v *= slow(q.y);", "layout(binding = 2) uniform Q { float x, y; } q;"),
       fragment("if (v.x > 0.5) o.x *= slow(q.both.y); else if (v.y > 0.5) o.y += slow(q.both.y);",
                "layout(binding = 2) uniform Q { vec2 both; } q;")},
      {.links = false});
  EXPECT_EQ(count(hoisted.shader, "GlslAtan"), 1);
  EXPECT_EQ(hoisted.preamble.value().layout.size(), 1);
  EXPECT_EQ(hoisted.preamble.value().stage_flags, 0x11);
  EXPECT_EQ(run(hoisted), "same");
}

// Linking.

TEST(Linking, AUniformVaryingGoesIntoTheBlock) {
  const Hoisted hoisted =
      hoist({vertex("v.z = slow(u.a.x); v.w = u.last.y;"), fragment("o.z = exp(v.z) * v.w;")});
  EXPECT_EQ(hoisted.preamble.value().stage_flags, 0x10);
  EXPECT_THAT(hoisted.stages[0] + hoisted.stages[1], Not(HasSubstr("Glsl")));
  EXPECT_THAT(hoisted.interfaces.at(0).varyings.back(),
              testing::Field(&Varying::reason, "the preamble computes it"));
  EXPECT_EQ(run(hoisted), "same");
}

// The application's side.

TEST(Bindings, OneThatIsTakenIsNamed) {
  EXPECT_THAT(
      [] { hoist({fragment("")}, {.preamble = {.binding = 1}}); },
      ThrowsMessage<std::runtime_error>(HasSubstr("set 0 binding 1: it is taken by image")));
  const Source source = fragment("o *= slow(u.a);", "layout(binding = 9) uniform sampler2D next;");
  EXPECT_EQ(hoist({source}).preamble.value().storage_binding, 10);
  EXPECT_TRUE(moves("GlslAtan", source, {.preamble = {.set = 2}}));
}

TEST(Bindings, OnlyThePushConstantsThatAreReadAreAskedFor) {
  const Hoisted hoisted = hoist({fragment("o *= slow(p.n[u.n.x & 3] + p.n.y * 0.5);")});
  EXPECT_THAT(disassemble(hoisted.preamble_words),
              AllOf(HasSubstr("0 Offset 16"), HasSubstr("reads 16 bytes at offset 16")));
  EXPECT_EQ(run(hoisted), "same");
}

TEST(Bindings, BothModulesTellTheDuties) {
  const Hoisted hoisted =
      hoist({fragment("o.x *= slow(u.a.y); o.y += float(u.n.x / p.n.y + int(v.x));")},
            {.optimizer = {.strip_debug = true}});
  const auto duties = [](const Words& words) {
    return reflect(*Module::read(as_bytes(words)))->duties;
  };
  EXPECT_EQ(duties(hoisted.after[0]), duties(hoisted.preamble_words));
  const auto says = [](const char* subject, const char* action) {
    return testing::Contains(AllOf(testing::Field(&reflection::Duty::subject, subject),
                                   testing::Field(&reflection::Duty::action, HasSubstr(action))));
  };
  EXPECT_THAT(
      duties(hoisted.after[0]),
      AllOf(says("set 0 binding 8", "8 bytes"), says("set 0 binding 8", "FRAGMENT_BIT"),
            says("set 0 binding 9", "VK_BUFFER_USAGE_STORAGE_BUFFER_BIT"),
            says("set 0 binding 0", "16 bytes at offset 4: add VK_SHADER_STAGE_COMPUTE_BIT"),
            says("the preamble block from byte 0", "1 float, 1 int")));
}

/// The block for these push constants, from the preamble's SPIR-V alone.
std::vector<float> evaluate(const std::string& body, std::array<float, 4> a) {
  const Hoisted hoisted = hoist({fragment(body)});
  const auto evaluator = PreambleEvaluator::create(*Module::read(as_bytes(hoisted.preamble_words)));
  std::vector<float> block(evaluator->block_bytes() / 4);
  EXPECT_TRUE(evaluator->evaluate({}, std::as_bytes(std::span(a)),
                                  std::as_writable_bytes(std::span(block))));
  return block;
}

TEST(Cpu, GivesWhatGpusDoWhereSpirvDoesNotSay) {
  EXPECT_THAT(evaluate(R"(
    o.x *= smoothstep(p.a.x, p.a.y, p.a.z);
    o.y *= round(p.a.w);
    o.z *= clamp(p.a.z, p.a.x, p.a.y);
    o.w *= log(p.a.y);)",
                       {1, 0, 0.25, 2.5}),
              ElementsAre(0.84375, 2, 0, -INFINITY));
}

TEST(Cpu, TakesWholePowersOfAnyNumber) {
  EXPECT_THAT(evaluate("o.xyz *= pow(p.a.xyy, vec3(3, p.a.yz));", {-2, 0, 2, 0}),
              ElementsAre(-8, 1, 0));
}

TEST(Cpu, IgnoresAndKeepsTheCallersRoundingMode) {
  std::fesetround(FE_DOWNWARD);
  const std::vector<float> block = evaluate("o *= p.a.x / p.a.y + slow(p.a.z);", {1, 3, 0, 0});
  EXPECT_EQ(std::fegetround(), FE_DOWNWARD);
  std::fesetround(FE_TONEAREST);
  EXPECT_THAT(block, ElementsAre(0x1.555556p-2F));
}

TEST(Cpu, NamesWhatIsMissing) {
  const Hoisted hoisted = hoist({fragment("if (p.n.x != 0) o.x *= slow(u.last.x);")});
  const PreambleEvaluator& evaluator = hoisted.preamble.value().evaluator.value();
  std::array<std::byte, 64> bytes{};
  std::array<std::byte, 8> block{};
  const std::array<PreambleEvaluator::Buffer, 1> buffers = {{{0, 0, bytes}}};
  EXPECT_TRUE(evaluator.evaluate(buffers, bytes, block));
  EXPECT_THAT(evaluator.evaluate(buffers, {}, block).error().message, HasSubstr("push constants"));
  EXPECT_THAT(evaluator.evaluate(buffers, bytes, {}).error().message, HasSubstr("block has"));
  bytes[16] = std::byte{1};
  EXPECT_THAT(evaluator.evaluate(buffers, bytes, block).error().message,
              HasSubstr("byte 227 of set 0 binding 0, but 64 bytes are given"));
  EXPECT_THAT(PreambleEvaluator::create(*Module::read(as_bytes(hoisted.after[0]))).error().message,
              HasSubstr("not a preamble"));
}

TEST(Cpu, AgreesWithTheDriverOnEachKindOfOperation) {
  const Hoisted hoisted = hoist({fragment(R"(
    o.xyz *= normalize(u.a.xyz + 2.0) + cross(u.a.xyz, p.a.xyz) + reflect(p.a.xyz, u.a.zyx);
    o *= inverse(u.m) * p.a + transpose(outerProduct(u.a, p.a))[1] * determinant(u.k);
    o.x += distance(u.a, p.a) + float(any(lessThan(u.n, p.n))) + bitfieldExtract(u.n.x, 1, 2);
    o += unpackUnorm4x8(packUnorm4x8(vec4(p.n & 3) / 3.0)) + ldexp(u.a, p.n & 3);)")});
  EXPECT_THAT(hoisted.stage, Not(HasSubstr("Glsl")));
  EXPECT_EQ(run(hoisted), "same");
}

// With --gtest_shuffle, each repeat takes other programs.
TEST(Random, ProgramsDoWhatTheyDid) {
  constexpr std::uint32_t kCount = 12;
  const int round = GTEST_FLAG_GET(shuffle) ? testing::UnitTest::GetInstance()->random_seed() : 0;
  const std::uint32_t first = static_cast<std::uint32_t>(round) * kCount;
  std::uint32_t checked = 0;
  for (std::uint32_t seed = first; seed < first + kCount; ++seed) {
    const std::vector<Source> sources = generate(seed);
    SCOPED_TRACE("seed " + std::to_string(seed) + ":\n" + sources.back().text);
    const Hoisted hoisted =
        hoist(sources, {.preamble = {.binding = 8, .max_bytes = seed % 5 == 0 ? 16U : 1024U}});
    const std::string verdict = run(hoisted);
    EXPECT_THAT(verdict, AnyOf(testing::Eq("same"), testing::StartsWith("inconclusive")));
    if (verdict == "same" && hoisted.preamble) ++checked;
  }
  EXPECT_GE(checked, kCount * 2 / 3);
}

TEST(Block, EveryStageDeclaresAllThatThePreambleWrites) {
  const Hoisted hoisted = hoist(
      {vertex("gl_Position.z = v.z * (u.n.x / (u.n.y | 1)) / 1e9;"), fragment("o *= slow(p.a);")});
  ASSERT_EQ(hoisted.preamble.value().layout.size(), 5);
  for (const Words& stage : hoisted.after) {
    const Reflection seen = or_throw(reflect(or_throw(Module::read(as_bytes(stage)))));
    const auto block = std::ranges::find(seen.bindings, 8U, &reflection::Binding::binding);
    ASSERT_NE(block, seen.bindings.end());
    EXPECT_EQ(seen.types[block->type].members.back().offset + 4, hoisted.preamble->block_bytes());
  }
  EXPECT_EQ(run(hoisted), "same");
}

}  // namespace
}  // namespace sinter::test::preambles
