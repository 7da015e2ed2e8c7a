// Values are given as bytes, so the driver's idea of the layout judges Sinter's.
#include <gmock/gmock.h>

#include <thread>

#include "sinter/reflection.hpp"
#include "tests/bake/judge.hpp"
#include "tests/support/result.hpp"

namespace sinter::test::baking {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr const char* kMatrices = R"(
layout(binding = 1) uniform U { mat3x2 c; layout(row_major) mat3x2 r; layout(row_major) mat2 a[2]; } u;)";
constexpr const char* kLights = R"(
struct Light { vec3 color; float power; vec2 cone[2]; };
layout(binding = 1) uniform U { float first; Light lights[8]; } u;)";

bool reads_uniforms(const Words& spirv) {
  const Reflection reflection = or_throw(reflect(or_throw(Module::read(as_bytes(spirv)))));
  const reflection::EntryPoint& entry = reflection.entry_points.at(0);
  return entry.bindings.size() > 1 || entry.push_constants;
}

TEST(Layouts, MatricesOfEitherOrder) {
  const Words spirv = shader(kMatrices, R"(
    mat3x2 c = u.c, r = u.r;
    for (int k = 0; k < 3; ++k) { put(c[k]); put(r[k]); }
    put(u.r[2]); put(u.r[1].y); put(u.a[1][0]); put(u.r[i % 3]); put(u.a[i & 1][i >> 1][1]);)");
  EXPECT_FALSE(reads_uniforms(expect_right(spirv, {range(kBuffer, 0, 144)})));
  expect_right(spirv, {range(kBuffer, 20, 4), range(kBuffer, 64, 8), range(kBuffer, 128, 4)});
}

TEST(Layouts, PartOfAVector) {
  const Words spirv = shader("layout(push_constant) uniform P { vec4 v; } p;",
                             "put(p.v); put(p.v[i]); put(p.v.y);");
  // One byte of the last lane is not enough to know it by.
  const Words baked = bake(spirv, {.uniforms = {range(kPush, 4, 9)}});
  EXPECT_EQ(run(baked, {}), run(spirv, Memory().with({range(kPush, 4, 8)})));
}

TEST(Layouts, StructsThatAreReadWhole) {
  const Words spirv = shader(kLights, R"(
    Light l = u.lights[1], all[8] = u.lights;
    put(l.color); put(l.power); put(l.cone[1]); put(all[i].power); put(all[2].cone[i & 1]);)");
  EXPECT_FALSE(reads_uniforms(expect_right(spirv, {range(kBuffer, 0, 400)})));
  expect_right(spirv, {range(kBuffer, 68, 12), range(kBuffer, 144, 4)});
}

TEST(Layouts, IndicesThatVary) {
  const Words spirv = shader(kLights, R"(
    for (int k = i; k < 8; k += 4) {
      Light l = u.lights[k];
      put(l.color); put(u.lights[k].power); put(u.lights[7 - k].cone[i & 1]);
    })");
  EXPECT_FALSE(reads_uniforms(expect_right(spirv, {range(kBuffer, 16, 384)})));
  // One element, a few, all but the last, and all but one in the middle.
  expect_right(spirv, {range(kBuffer, 76, 4)});
  expect_right(spirv, {range(kBuffer, 64, 100)});
  expect_right(spirv, {range(kBuffer, 16, 336)});
  expect_right(spirv, {range(kBuffer, 16, 96), range(kBuffer, 160, 240)});
}

TEST(Layouts, AnUnrolledLoopLeavesNoTable) {
  const Words spirv = shader("layout(binding = 1) uniform U { int n; float w[4]; } u;",
                             "float s = 0; for (int k = 0; k < u.n; ++k) s += u.w[k]; put(s);");
  const Words baked = bake(spirv, {.uniforms = {named("n", {3}), named("w", {1, 2, 4, 8})}});
  EXPECT_THAT(text_of(baked), Not(HasSubstr("Function")));
  EXPECT_EQ(run(baked, {})[0], 0x40E00000U);
}

TEST(Layouts, ArraysOfBlocks) {
  const Words spirv = shader("layout(binding = 2) uniform U { float x; vec2 v[2]; } u[2];", R"(
    put(u[0].x); put(u[1].x); put(u[1].v[i & 1]); put(u[gl_NumWorkGroups.x].v[1]);
    put(u[gl_WorkGroupID.x].x);)");
  expect_right(spirv, {range({.binding = 2, .element = 1}, 0, 48)});
  expect_right(spirv, {named("u[0].x", {5}), named("U[1].v[1]", {6, 7})});
}

TEST(Layouts, VariablesThatShareABinding) {
  const Words spirv = shader(R"(
    layout(binding = 1) uniform A { float x; float y; } a;
    layout(binding = 1) uniform B { uvec4 words; } b;)",
                             "put(a.y); put(b.words.y);");
  EXPECT_FALSE(reads_uniforms(expect_right(spirv, {named("y", {2})})));
}

TEST(Layouts, NumbersOfEveryWidth) {
  const char* const block = R"(
    layout(binding = 1) uniform U {
      float16_t h; int16_t s; uint8_t b; int8_t c; f16vec2 v; u16vec2 w; int16_t a[4];
    } u;)";
  const char* const code = R"(
    put(float(u.h)); put(int(u.s)); put(uint(u.b)); put(int(u.c)); put(vec2(u.v));
    put(uvec2(u.w).y); put(int(u.a[i]));)";
  for (const char* extensions : {"#extension GL_EXT_shader_explicit_arithmetic_types : require\n",
                                 "#extension GL_EXT_shader_16bit_storage : require\n"
                                 "#extension GL_EXT_shader_8bit_storage : require\n"}) {
    const Words spirv = shader(std::string(extensions) + block, code);
    EXPECT_FALSE(reads_uniforms(expect_right(spirv, {range(kBuffer, 0, 80)})));
    expect_right(spirv, {range(kBuffer, 10, 2), range(kBuffer, 32, 2)});
  }
  expect_right(shader("#extension GL_EXT_shader_explicit_arithmetic_types : require\n"
                      "layout(push_constant) uniform P { double d; int64_t n; } p;",
                      "put(float(p.d * 3)); put(int(p.n >> 32)); put(int(p.n));"),
               {range(kPush, 0, 16)});
}

TEST(Layouts, AStorageBufferIsNoUniform) {
  const Words spirv = compile_glsl(
      "#version 450\nlayout(binding = 1) buffer B { uint x; } b; void main() { b.x += 1; }", "comp",
      "vulkan1.0");
  EXPECT_FALSE(optimize(as_bytes(spirv), {.uniforms = {range(kBuffer, 0, 4)}}));
}

TEST(Floats, AHashKeepsItsSeed) {
  const Words spirv = shader("layout(push_constant) uniform P { float seed; float angle; } p;", R"(
    put(fract(sin(p.seed * 12.9898) * 43758.5)); put(cos(p.angle) > 0.5 ? 1 : 2);)");
  const Values values = {named("seed", {761.25}), named("angle", {0})};
  const Memory given = Memory().with(locate(spirv, values));
  for (const bool guards : {false, true}) {
    const Words baked = bake(spirv, {.uniforms = values, .guard_uniforms = guards});
    EXPECT_EQ(run(baked, given), run(spirv, given));
  }
  const std::string text = text_of(bake(spirv, {.uniforms = values}));
  EXPECT_THAT(text, HasSubstr("Sin"));
  EXPECT_THAT(text, Not(HasSubstr("Cos")));
}

TEST(Variants, AreMadeFromOneModuleOnManyThreads) {
  const Words spirv = shader("layout(push_constant) uniform P { uint x; } p;", "put(p.x * 2);");
  Module general = or_throw(Module::read(as_bytes(spirv)));
  or_throw(general.optimize());
  std::array<Words, 4> variants;
  {
    std::vector<std::jthread> threads;
    for (std::uint32_t x = 0; x < variants.size(); ++x) {
      threads.emplace_back([&, x] {
        Module copy = or_throw(general.copy());
        const auto bytes = std::as_bytes(std::span(&x, 1));
        or_throw(copy.optimize({.uniforms = {UniformValue::of_bytes(kPush, bytes)}}));
        variants[x] = or_throw(copy.write());
      });
    }
  }
  for (std::uint32_t x = 0; x < variants.size(); ++x) EXPECT_EQ(run(variants[x], {})[0], 2 * x);
}

TEST(Variants, KeepTheirBindings) {
  const Words spirv = shader(kLights, "put(u.first);");
  for (const Level level : {Level::Speed, Level::Size}) {
    const Words baked = bake(spirv, {.level = level, .uniforms = {named("first", {1})}});
    EXPECT_FALSE(reads_uniforms(baked));
    EXPECT_EQ(or_throw(reflect(or_throw(Module::read(as_bytes(baked))))).bindings.size(), 2U);
  }
}

}  // namespace
}  // namespace sinter::test::baking
