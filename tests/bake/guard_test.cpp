#include <gmock/gmock.h>

#include "tests/bake/judge.hpp"
#include "tests/support/result.hpp"

namespace sinter::test::baking {
namespace {

constexpr const char* kSettings = R"(
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(binding = 1) uniform U { int on; float a; float b; float c; int taps; } u;
shared float shared_values[4];
float work(float x, float y) { return pow(abs(x) + 1, y) * exp2(y) + sqrt(y + 4); })";

Words guarded(const Words& spirv, const Values& values) {
  return bake(spirv, {.uniforms = values, .guard_uniforms = true});
}

/// Whether the guard compares `name`: only then does its value change the shader.
bool compares(const Words& spirv, Values values, const std::string& name) {
  values.push_back(named(name, {1}));
  const Words before = guarded(spirv, values);
  values.back() = named(name, {2});
  return guarded(spirv, values) != before;
}

TEST(Guard, ReadsOnlyWhatTheShaderIsSureTo) {
  const Words spirv = shader(kSettings, R"(
    if (u.on != 0) put(work(i, u.a));
    if (i == 5) put(work(i, u.b));
    if (i == 6) return;
    put(work(i, u.c));)");
  EXPECT_TRUE(compares(spirv, {named("on", {1})}, "a"));
  EXPECT_FALSE(compares(spirv, {named("on", {0})}, "a"));
  EXPECT_FALSE(compares(spirv, {}, "a"));
  EXPECT_FALSE(compares(spirv, {named("on", {1})}, "b"));
  EXPECT_FALSE(compares(spirv, {named("on", {1})}, "c"));
}

TEST(Guard, FollowsALoopThatRuns) {
  const Words spirv = shader(kSettings, "for (int k = 0; k < u.taps; ++k) put(work(k + i, u.a));");
  EXPECT_TRUE(compares(spirv, {named("taps", {30})}, "a"));
  EXPECT_FALSE(compares(spirv, {named("taps", {0})}, "a"));
}

TEST(Guard, NeedsEveryBitOfEveryValue) {
  const Words spirv = shader(kSettings, "if (u.on != 0) put(u.a); else put(work(i, i)); put(u.b);");
  const Values values = {named("on", {1}), named("a", {0}), named("b", {2})};
  const Words output = guarded(spirv, values);
  ASSERT_NE(output, bake(spirv, {}));
  const Memory given = Memory().with(locate(spirv, values));
  for (const UniformValue& change :
       {named("on", {0}), named("a", {-0.0}), named("b", {2.0000002})}) {
    const Memory memory = given.with(locate(spirv, {change}));
    EXPECT_NE(run(spirv, memory), run(spirv, given)) << change.name;
    EXPECT_EQ(run(output, memory), run(spirv, memory)) << change.name;
  }
}

TEST(Guard, ComparesEveryWidth) {
  const Words spirv = shader(R"(
    #extension GL_EXT_shader_explicit_arithmetic_types : require
    layout(binding = 1) uniform U { double d; int64_t n; float16_t h; int8_t b; } u;)",
                             R"(
    if (u.d == 3.0 && u.n == 5 && u.h == 2.0hf && u.b == int8_t(-7)) put(1);
    else put(pow(float(i), 1.7) + sin(float(i)));)");
  const Values values = {named("d", {3}), named("n", {5}), named("h", {2}), named("b", {-7})};
  const Words output = guarded(spirv, values);
  ASSERT_THAT(text_of(output), testing::HasSubstr("DontFlatten"));
  const Memory given = Memory().with(locate(spirv, values));
  EXPECT_EQ(run(output, given)[0], 1U);
  for (const std::uint32_t offset : {0, 7, 8, 15, 16, 17, 18}) {
    Memory other = given;
    other.parts[0][offset] ^= std::byte{1};
    EXPECT_NE(run(output, other)[0], 1U) << offset;
  }
}

TEST(Guard, IsLeftOutWhereItWouldNotPay) {
  EXPECT_FALSE(compares(shader(kSettings, "put(work(i, i) * (u.a + 5));"), {}, "a"));
}

TEST(Guard, KeepsInvocationsTogether) {
  const Words spirv = shader(kSettings, R"(
    shared_values[i] = u.on != 0 ? i : exp2(u.a * 0.0 + i);
    barrier();
    put(shared_values[3 - i]);
    for (int k = 0; k < (u.taps & 3); ++k) put(subgroupAdd(i + k));
    if (i == 1) return;
    put(subgroupAdd(i));)");
  const Values values = {named("on", {0}), named("taps", {2})};
  EXPECT_NE(guarded(spirv, values), bake(spirv, {}));
  expect_right(spirv, values);
}

TEST(Guard, LeavesAnInvariantShaderAlone) {
  const Words spirv = compile_glsl(R"(#version 450
    layout(push_constant) uniform P { float a; };
    invariant gl_Position;
    void main() { gl_Position = vec4(pow(a, 3.0) * exp(a) / gl_VertexIndex); })",
                                   "vert");
  EXPECT_FALSE(compares(spirv, {}, "a"));
}

}  // namespace
}  // namespace sinter::test::baking
