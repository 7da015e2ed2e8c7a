// What is rewritten so that more can be hoisted.
#include <gmock/gmock.h>

#include "tests/preamble/shaders.hpp"

namespace sinter::test::preambles {
namespace {

using testing::HasSubstr;
using testing::Not;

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

}  // namespace
}  // namespace sinter::test::preambles
