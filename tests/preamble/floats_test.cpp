// Hoisting keeps the contract of docs/floats.md.
#include <gmock/gmock.h>

#include "tests/preamble/shaders.hpp"

namespace sinter::test::preambles {
namespace {

using testing::HasSubstr;

/// Stores `value`, which may use the index `i`, and `one`: a uniform 1.0 that no compiler knows, as
/// a square is 0 or 1 modulo 4.
Hoisted storing(const std::string& value) {
  return hoist({{"comp", R"(
layout(local_size_x = 4) in;
layout(push_constant) uniform Push { uvec4 n; } p;
struct Result { float value; uint other_work; };
layout(binding = 0) writeonly buffer Results { Result results[]; };
float square(float x) { return x * x; }
float ggx(float cosine, float a2) {
  float d = (1 - square(cosine)) + square(cosine) * a2;
  return a2 / (3.14159 * d * d);
}
void main() {
  uint index = gl_LocalInvocationIndex;
  float i = float(index), one = float(p.n.x * p.n.x % 4 < 2);
  results[index] = Result()" +
                             value + ", p.n.y / (p.n.z | 1)); }"}});
}

/// Whether `value` with a preamble has the very same bits as `expected` without.
testing::AssertionResult gives(const std::string& value, const std::string& expected) {
  Hoisted hoisted = storing(value);
  if (expected != value) hoisted.before = storing(expected).before;
  const std::string verdict = run(hoisted, true);
  return testing::AssertionResult(hoisted.preamble && verdict == "same")
         << verdict << hoisted.stage << hoisted.shader;
}

testing::AssertionResult keeps_its_bits(const std::string& value) { return gives(value, value); }

TEST(Floats, AnExactQuotientStaysExact) {
  EXPECT_TRUE(gives("floor((41 + 41 * i) / (one + 40))", "vec4(1, 2, 3, 4)[index]"));
  EXPECT_TRUE(gives("float((41 + 41 * i) / (one + 40) >= 1 + i)", "1"));
}

TEST(Floats, NothingCancelsThatDidNot) {
  // GGX at a roughness of 0.01, where the cosine is 1.
  EXPECT_TRUE(gives("round(ggx(min(i + 1, 1), square(square(one * 0.01))) / 1000)", "31831"));
  EXPECT_TRUE(keeps_its_bits(
      "1 / square((1 - square(1 - i / 4)) + square(1 - i / 4) * square(square(one * 0.01)))"));
  EXPECT_TRUE(keeps_its_bits("(1 - min(i, 1)) * (one * 1e9) + one"));
}

TEST(Floats, UniformsMayBeOfAnySize) {
  EXPECT_TRUE(keeps_its_bits("min(i * max(one, 1e30) * max(one, 2e30), 5)"));
  EXPECT_TRUE(keeps_its_bits("(i + 1) * 5e37 / max(one, 2e38)"));
}

TEST(Floats, LosesNothingToLargeOrTinyNumbers) {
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

// Hashes.

TEST(Noise, ASeedStaysWhereItIsRoundedAsBefore) {
  EXPECT_TRUE(stays("GlslAtan", fragment("o.x = fract(sin(slow(p.a.x)) * 43758.5453);")));
  EXPECT_TRUE(
      stays("GlslAtan", fragment("o.x = fract((gl_FragCoord.x + slow(p.a.x)) * 10000.0);")));
}

TEST(Noise, AHashIsKnownByItsShapeWhateverItsConstants) {
  for (const std::string hash : {
           "fract(sin(x) * u.a.x)",
           "mod(x * gl_FragCoord.x, u.a.x)",
           "x * u.a.x - trunc(x * u.a.x)",
           "x * u.a.x - float(int(x * u.a.x))",
           "float(int(x * u.a.x) & 255)",
           "float(floatBitsToUint(x) * 747796405u >> 24)",
       }) {
    EXPECT_TRUE(stays("GlslAtan", fragment("float x = slow(p.a.x); o.x = " + hash + ";"))) << hash;
  }
}

TEST(Noise, WhatOnlyDecidesAStepOrFollowsAHashMoves) {
  EXPECT_TRUE(moves("GlslAtan", fragment("o.x = floor(v.x * slow(p.a.x));")));
  EXPECT_TRUE(moves("GlslAtan", fragment("o.x = fract(v.x < slow(p.a.x) ? v.y : v.z);")));
  EXPECT_TRUE(moves("GlslAtan", fragment("o = fract(texture(image, v.xy * slow(p.a.xy)));")));
  EXPECT_TRUE(moves("GlslAtan", fragment("o.x = slow(fract(p.a.x));")));
}

TEST(Noise, ASeedIsFollowedRoundALoop) {
  EXPECT_TRUE(stays("GlslAtan", fragment(R"(
    float a = 0, b = 0, c = 0, d = 0;
    for (int i = 0; i < int(gl_FragCoord.x); ++i) {
      o.x += fract(a); a = b; b = c; c = d; d = slow(p.a.x);
    })")));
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

}  // namespace
}  // namespace sinter::test::preambles
