// What is rewritten so that more can be hoisted.
#include <gmock/gmock.h>

#include <algorithm>

#include "tests/preamble/shaders.hpp"

namespace sinter::test::preambles {
namespace {

using testing::HasSubstr;
using testing::Not;

/// Whether no `op` is left in the stage, which still does what it did.
testing::AssertionResult goes(const std::string& op, const std::string& body) {
  const Hoisted hoisted = hoist({fragment(body)});
  const std::string verdict = run(hoisted);
  return testing::AssertionResult(count(hoisted.stage, op) == 0 && verdict == "same")
         << verdict << hoisted.stage << hoisted.shader;
}

TEST(Regrouping, UniformOperandsMeetFirst) {
  EXPECT_TRUE(moves("FDiv", fragment("o /= u.a + 2.0;")));
  EXPECT_TRUE(moves("MatrixTimesMatrix", fragment("o = u.m * (u.k * v);")));
  const Hoisted chain =
      hoist({fragment("o.x = (v.x * u.a.x * slow(u.a.y) + p.a.x + u.a.z) * 3.0;")});
  EXPECT_EQ(count(chain.stage, " = F"), 2) << chain.stage;
  EXPECT_EQ(run(chain), "same");
  EXPECT_TRUE(moves("Select", fragment("o = mix(v, v * slow(p.a), lessThan(p.n, u.n));")));
}

TEST(Regrouping, KeepsAnExactZeroAndARoundingTrick) {
  const Hoisted zero = hoist({fragment("o.x = (v.x - p.a.x) * slow(p.a.y);")});
  EXPECT_THAT(zero.shader, Not(HasSubstr("FMul")));
  const Hoisted sign = hoist({fragment(R"(
    o = vec4(lessThan((max(v, 0.7) - 0.7) * abs(u.a) * 3.0, vec4(0)));
    o += vec4(greaterThan(slow(u.last), vec4(9)));)")});
  EXPECT_EQ(run(sign, true), "same");
  const Hoisted trick = hoist({fragment("o.x = v.x + 12582912.0 - slow(p.a.y);")});
  EXPECT_THAT(trick.stage, HasSubstr("12582912"));
}

TEST(Regrouping, NeverMultipliesOutWhatMayBeInfinite) {
  const auto words = [](const std::string& factor) {
    return hoist({fragment("o.y *= slow(p.a.w); float k = " + factor +
                           "; o.x = (v.x - 0.5) * k + 0.5;")})
        .preamble.value()
        .layout.size();
  };
  EXPECT_EQ(words("sin(p.a.x)"), 3);
  for (const char* factor :
       {"1.0 / p.a.x", "inversesqrt(p.a.x) + 1.0", "log(p.a.x)", "exp(p.a.x)"}) {
    EXPECT_EQ(words(factor), 2) << factor;
  }
}

TEST(Regrouping, LosesNothingToLargeOrTinyNumbers) {
  for (const char* expression : {
           "greaterThan((step(0.5, v) - 0.5) / zero, vec4(0))",
           "greaterThan((v - 0.5) * uintBitsToFloat(0x7f800000u) + 0.5, vec4(0))",
           "min((1.0 - clamp(v * 4.0, 0.0, 1.0)) * 1e9 + 0.5, 2.0)",
           "min((1.0 - clamp(v * 4.0, 0.0, 1.0)) * (u.a * u.a * 1e9) + p.a, 2.0)",
           "min((1.0 - step(0.5, v)) * 1e9 + p.a, 2.0)",
           "clamp((v * 20.0 - 10.0) * 1e38 + 0.5, 0.0, 1.0)",
           "exp(-square(floor(v * 4.0) / max(zero, 1e-20)))",
           "min((v.y * 0.5 + floor(fract(v.x)) * 3e38) * 0.3, 1.0)",
           "floor((floor(v.x * 64.0) * 3.5 + floor(v.y * 64.0) * 4.5) * 2.0)",
       }) {
    const std::string body =
        std::string("vec4 zero = floor(fract(u.a)); o = vec4(") + expression + ") + slow(u.last);";
    EXPECT_EQ(run(hoist({fragment(body, "vec4 square(vec4 x) { return x * x; }")})), "same")
        << expression;
  }
}

TEST(Regrouping, FactorsPassThroughProductsAndQuotients) {
  const Hoisted hoisted = hoist(
      {fragment("o.x = abs(v.x * slow(p.a.x)) * (v.y / (p.a.y + 2.0)) / ((v.z + 2.0) * 3.0);")});
  EXPECT_EQ(hoisted.preamble.value().layout.size(), 1);
  EXPECT_EQ(count(hoisted.stage, " = FDiv"), 1) << hoisted.stage;
  EXPECT_EQ(run(hoisted), "same");
}

TEST(Regrouping, BuiltInFunctionsGiveUpTheirUniformParts) {
  EXPECT_TRUE(goes("GlslFMix", "o.x = mix(slow(p.a.x), p.a.y, v.x);"));
  EXPECT_TRUE(goes("GlslFMix", "o.x = mix(v.x, slow(p.a.x), slow(p.a.y));"));
  EXPECT_TRUE(goes("GlslExp ", "o.x = exp(v.x * slow(p.a.x));"));
  EXPECT_TRUE(goes("GlslLog ", "o.x = log(v.x + 2.0) * slow(p.a.x);"));
  EXPECT_TRUE(goes("FMod", "o.x = mod(v.x * slow(p.a.x), 2.0);"));
  EXPECT_TRUE(moves("FDiv", fragment("o.x = smoothstep(0.0, slow(p.a.x) + 2.0, v.x);")));
}

TEST(Regrouping, AStepIsAChoice) {
  EXPECT_TRUE(goes("GlslStep", "o.x = mix(v.y, v.z, step(slow(p.a.x), v.x));"));
  EXPECT_TRUE(goes("GlslStep", "o.x = v.y * (1.0 - step(slow(p.a.x), v.x));"));
  EXPECT_TRUE(goes("GlslStep", "o.x = step(0.5, v.x) * slow(p.a.x) + p.a.y;"));
}

TEST(Regrouping, LeavesWhatIsPreciseOrExact) {
  const std::string body = "float x = (v.x * 3.0 + 1.0) * 5.0; o.x = x;";
  const auto products = [](const Hoisted& hoisted) { return count(hoisted.stage, " = FMul"); };
  EXPECT_EQ(products(hoist({fragment(body)})), 1);
  EXPECT_EQ(products(hoist({fragment("precise " + body)})), 2);
  EXPECT_EQ(products(hoist({fragment(body)}, {.optimizer = {.exact = true}})), 2);
}

// Integer division.

/// Divides edge values by divisors of every size. `expression` may use them as x and d.
Source divider(const std::string& expression, const std::string& first = "") {
  return {"comp", R"(
layout(local_size_x = 8) in;
layout(push_constant) uniform Push { uvec4 n; } p;
layout(binding = 0) writeonly buffer Results { uvec4 results[]; };
void main() {
  uint i = gl_GlobalInvocationID.x;
  uvec4 d = uvec4(p.n.x % 7, p.n.y << 12, p.n.z * 0x3d4d51cb >> 1 & ~1u, p.n.w << 31) | 1;
  uvec4 x = i % 8 < 4 ? d * (i / 2) - i % 2 : uvec4(i % 2 == 0 ? ~(i / 4) : i * 0x9e3779b9);
  )" + first + "results[i] = uvec4(" +
                      expression + "); }"};
}

TEST(Division, ByAUniformBecomesAProduct) {
  for (const char* expression :
       {"x / d", "x % d", "ivec4(x) / ivec4(d)", "ivec4(x) / -ivec4(d + 2)",
        "ivec4(x >> 1) % ivec4(d & 0x7fffffff)"}) {
    const Hoisted hoisted = hoist({divider(expression)});
    EXPECT_THAT(hoisted.stage, HasSubstr("UMulExtended")) << expression;
    EXPECT_EQ(run(hoisted, true), "same") << expression;
  }
}

TEST(Division, NeverDividesByZeroInThePreamble) {
  const Hoisted hoisted = hoist({fragment("if (v.x > 0.5) o.x = uint(v.y * 99.0) / uint(p.n.x);")});
  EXPECT_THAT(hoisted.shader, testing::ContainsRegex("GlslUMax %[0-9]+ 1u"));
}

TEST(Division, StaysWhereRegistersAreShort) {
  std::string tests;
  std::string uses;
  for (int i = 0; i < 8; ++i) {
    const std::string n = std::to_string(i);
    tests += "bvec4 b" + n + " = lessThan(x, uvec4(i << " + n + "));";
    uses += "x = mix(x, x * 3, b" + n + ");";
  }
  EXPECT_THAT(hoist({divider("x / d", tests + uses)}).stage, Not(HasSubstr("UMulExtended")));
}

// Loops and tables.

TEST(Loops, AreUnrolledIfEachIterationHasUniformWork) {
  const std::string loop =
      "for (int i = 0; i < 9; ++i) o += textureLod(image, v.xy + 0.1 * i, 0) * slow(p.a.x * i);";
  EXPECT_TRUE(moves("GlslAtan", fragment(loop)));
  EXPECT_TRUE(stays("GlslAtan", fragment("[[dont_unroll]]" + loop,
                                         "#extension GL_EXT_control_flow_attributes : enable\n")));
  EXPECT_TRUE(stays("GlslAtan", fragment(loop), {.optimizer = {.level = Level::Size}}));
}

TEST(Loops, ALongOneIsUnrolledOnlyIfItCountsThroughATable) {
  const auto loop = [](const std::string& offset) {
    std::string body = "float x = " + offset + ";";
    for (int row = 1; row <= 16; ++row) {
      body += "o += textureLod(image, v.xy + vec2(x, " + std::to_string(row) + ") / 32, 0) * x;";
    }
    return fragment(
        "float t[8] = float[](1, 2, 3, 5, 8, 13, 21, 34);"
        "for (int i = 0; i < 8; ++i) {" +
        body + "o.x += slow(p.a.x * x); }");
  };
  EXPECT_TRUE(moves("GlslAtan", loop("t[i]")));
  EXPECT_TRUE(stays("GlslAtan", loop("i")));
}

TEST(Loops, StayWhereNoFloatMayMove) {
  const Source loop = fragment(
      "for (int i = 0; i < 9; ++i) o += textureLod(image, v.xy + 0.1 * i, 0) * slow(p.a.x * i);");
  EXPECT_EQ(count(hoist({loop}, {.optimizer = {.exact = true}}).stage, "GlslAtan"), 1);
}

TEST(Tables, OneOfUniformsIsReadInThePreamble) {
  EXPECT_TRUE(moves("GlslAtan", fragment(R"(
    float t[3] = float[](p.a.x, u.a.y, 4.0);
    o.x += slow(t[uint(u.n.x) % 3]);)")));
}

// Hashes.

TEST(Noise, ASeedStaysWhereItIsRoundedAsBefore) {
  EXPECT_TRUE(stays("GlslAtan", fragment("o.x = fract(sin(slow(p.a.x)) * 43758.5453);")));
  EXPECT_TRUE(
      stays("GlslAtan", fragment("o.x = fract((gl_FragCoord.x + slow(p.a.x)) * 10000.0);")));
  EXPECT_TRUE(moves("GlslAtan", fragment("o.x = fract(v.x * slow(p.a.x) * 0.5);")));
}

TEST(Noise, ASeedIsFollowedThroughCallsAndArrays) {
  EXPECT_TRUE(stays("GlslAtan", fragment("o.x = fract(fma(sin(slow(p.a.x)), 43758.5, 0.1));")));
  EXPECT_TRUE(stays("GlslAtan", fragment(R"(
    float t[4] = float[](0, 1, 2, 3);
    t[int(gl_FragCoord.x) & 3] = slow(p.a.x);
    o.x = fract(sin(t[int(gl_FragCoord.y) & 3]) * 43758.5);)")));
  const std::string functions = R"(
    float hash(float x) {
      for (int i = 0; i < int(gl_FragCoord.x) % 3; ++i) x = x * x + cos(x);
      return fract(sin(x) * 43758.5);
    })";
  const Hoisted hoisted =
      hoist({fragment("o.xyz = vec3(hash(slow(p.a.x)), hash(p.a.y), hash(p.a.z));", functions)},
            {.optimizer = {.level = Level::Size}});
  EXPECT_THAT(hoisted.stage, testing::AllOf(HasSubstr("FunctionCall"), HasSubstr("GlslAtan")));
}

TEST(Noise, NeighbouringCellsAgreeOnTheirCorner) {
  for (const std::string hash : {
           "return fract(sin(c.x + c.y * 157.0) * 687.3);",
           "return fract(sin(c.x * 12.9 + c.y * 78.2) * 43.7);",
           "vec2 q = fract(c * 0.103); q += dot(q, q.yx + 19.2); return fract(q.x * q.y);",
           "c = fract(c * 0.318 + 0.1) * 17.0; return fract(c.x * c.y * (c.x + c.y));",
       }) {
    const Hoisted hoisted = hoist({fragment(R"(
      vec2 cell = floor(gl_FragCoord.xy * 7.3 + 300.0);
      o = vec4(h(cell), h(cell + vec2(1, 0)), h(cell + vec2(0, 1)), h(cell + 1.0));
      o += floor(slow(p.a));)",
                                            "float h(vec2 c) {" + hash + "}")});
    EXPECT_EQ(run(hoisted, true), "same") << hash << hoisted.stage;
  }
}

TEST(Noise, ASeedStaysInTheStageBeforeToo) {
  const Hoisted hoisted = hoist(
      {vertex("v.z = slow(u.a.x);"), fragment("o.x = fract(sin(v.z) * 43758.5453); o.z = 0;")});
  EXPECT_EQ(count(hoisted.shader, "GlslAtan"), 0) << hoisted.shader;
}

// Varyings.

bool derives(const Hoisted& hoisted) {
  return std::ranges::count(hoisted.interfaces.at(0).varyings, "it follows from another varying",
                            &Varying::reason) != 0;
}

TEST(Varyings, OneThatIsLinearInAnotherIsComputedFromIt) {
  const Hoisted hoisted = hoist({vertex("v.zw = 2.0 * v.xy - slow(u.a.xy);"), fragment("")});
  EXPECT_TRUE(derives(hoisted));
  EXPECT_THAT(hoisted.stage, HasSubstr("vec2<f32> = Load %v"));
  EXPECT_EQ(run(hoisted), "same");
}

TEST(Varyings, NotFromOneWhoseOffsetMayBeLarge) {
  EXPECT_FALSE(derives(
      hoist({vertex("v = vec4(v.xy + u.a.xy, v.xy * 300.0);"), fragment("o *= slow(p.a);")})));
}

TEST(Varyings, NotIfTheyAreInterpolatedDifferently) {
  const Hoisted hoisted =
      hoist({vertex("gl_Position.w = 1.5 + v.z; w = v.xy + slow(u.a.xy);",
                    "layout(location = 1) noperspective out vec2 w;"),
             fragment("o.zw = w;", "layout(location = 1) noperspective in vec2 w;")});
  EXPECT_FALSE(derives(hoisted));
  EXPECT_EQ(run(hoisted), "same");
}

}  // namespace
}  // namespace sinter::test::preambles
