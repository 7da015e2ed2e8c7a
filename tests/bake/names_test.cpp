// Finding uniforms by name and by place, and ranking them.
#include <gmock/gmock.h>

#include <bit>
#include <cstring>
#include <sstream>

#include "sinter/pipeline.hpp"
#include "tests/bake/judge.hpp"
#include "tests/support/result.hpp"

namespace sinter::test::baking {
namespace {

const Words& declarations() {
  static const Words kSpirv = shader(R"(
    struct Light { vec3 color; bool on; };
    layout(binding = 1) uniform Scene {
      float gamma; int level; layout(row_major) mat2 m; Light lights[2];
    } scene;
    layout(push_constant) uniform Push { float gamma; uint count; };)",
                                     "put(scene.gamma + gamma);");
  return kSpirv;
}

/// Such as "1+0=40000000 push+4=1", or the error.
std::string located(const UniformValue& value, const Words& spirv = declarations()) {
  std::ostringstream text;
  try {
    for (const UniformValue& found : locate(spirv, {value})) {
      for (std::size_t at = 0; at + 4 <= found.bytes.size(); at += 4) {
        std::uint32_t word = 0;
        std::memcpy(&word, &found.bytes[at], sizeof word);
        text << (text.tellp() == 0 ? "" : " ") << (found.place.push_constants ? "push" : "1") << '+'
             << std::dec << found.place.offset + at << '=' << std::hex << word;
      }
    }
  } catch (const std::runtime_error& error) {
    return error.what();
  }
  return text.str();
}

UniformValue placed(std::uint32_t offset, const std::vector<double>& numbers) {
  UniformValue value = named("", numbers);
  value.place = {.binding = 1, .offset = offset};
  return value;
}

TEST(Names, LeadToBytes) {
  EXPECT_EQ(located(named("scene.gamma", {2})), "1+0=40000000");
  EXPECT_EQ(located(named("Scene.gamma", {2})), "1+0=40000000");
  EXPECT_EQ(located(named("Push.gamma", {2})), "push+0=40000000");
  EXPECT_EQ(located(named("level", {-2})), "1+4=fffffffe");
  EXPECT_EQ(located(named("m", {0, 2, 0, 0})), "1+16=0 1+20=0 1+32=40000000 1+36=0");
  EXPECT_EQ(located(named("m[1].x", {2})), "1+20=40000000");
  EXPECT_EQ(located(named("lights[1].color.b", {2})), "1+72=40000000");
  EXPECT_EQ(located(named("lights[0]", {0, 0, 0, 1})), "1+48=0 1+52=0 1+56=0 1+60=1");
  EXPECT_EQ(located(named("Push", {0, 7})), "push+0=0 push+4=7");
  EXPECT_EQ(located({.name = "lights[1].on", .numbers = {true}}), "1+76=1");
  EXPECT_EQ(located({.name = "count", .bytes = {1, 2, 3, 4}}), "push+4=4030201");
}

TEST(Names, AStrippedShaderHasPlaces) {
  const Words stripped = bake(declarations(), {.strip_debug = true});
  EXPECT_EQ(located(placed(4, {3}), stripped), "1+4=3");
  EXPECT_EQ(located(placed(32, {2}), stripped), "1+32=40000000");
  EXPECT_EQ(located(placed(64, {0, 0, 2}), stripped), "1+64=0 1+68=0 1+72=40000000");
  EXPECT_EQ(located(placed(64, {0, 0, 0, 1}), stripped), "1+64=0 1+68=0 1+72=0 1+76=1");
  EXPECT_EQ(located(named("0:1+4", {3}), stripped), "1+4=3");
  EXPECT_EQ(located(named("0:1[0]+4", {3}), stripped), "1+4=3");
  EXPECT_EQ(located(named("push+4", {3}), stripped), "push+4=3");
  EXPECT_EQ(located(named("0:1[1]+4", {3}), stripped), "there is no uniform at 0:1[1]+4");
  EXPECT_EQ(located(named("0:1+4x", {3}), stripped), "there is no uniform 0:1+4x");
  EXPECT_EQ(located(placed(8, {1}), stripped), "there is no uniform at 0:1+8");
  EXPECT_EQ(located(placed(2, {1}), stripped), "there is no uniform at 0:1+2");
  EXPECT_EQ(located(named("level", {1}), stripped), "there is no uniform level");
}

TEST(Names, APlaceMayFollowASmallStruct) {
  const Words tight = shader(R"(
    struct Small { float a; };
    layout(push_constant) uniform Push { Small small; uint count; };)",
                             "put(small.a);");
  EXPECT_EQ(located(named("push+4", {3}), tight), "push+4=3");
}

TEST(Names, MistakesAreNamed) {
  EXPECT_EQ(located(named("gamma", {1})),
            "the uniform gamma is ambiguous: it may be scene.gamma (0:1+0) or Push.gamma (push+0)");
  EXPECT_EQ(located(named("m", {1})), "the uniform m takes 4 numbers, not 1");
  EXPECT_EQ(located(named("level", {1, 2})), "the uniform level takes 1 number, not 2");
  EXPECT_EQ(located(named("count", {-1})),
            "the uniform count has a 32-bit unsigned integer, which the value does not fit");
  EXPECT_EQ(located(named("level", {1.5})),
            "the uniform level has a 32-bit signed integer, which the value does not fit");
  EXPECT_EQ(located(named("level", {})), "the uniform level must be given either numbers or bytes");
  EXPECT_EQ(located({.name = "level", .bytes = {1, 2, 3, 4, 5}}),
            "the uniform level has only 4 bytes");
  EXPECT_EQ(located(range(kBuffer, kMaxUniformBytes - 1, 2)),
            "the uniform at 0:1+1048575 lies past the first 1048576 bytes of its buffer");
  for (const std::string name : {"lights[2].on", "lights[", "lights[-1]", "lights.on", "m.x",
                                 "level.", "level[0]", "scenegamma", "scene[0]", "m[0].z", "."}) {
    EXPECT_EQ(located(named(name, {1})), "there is no uniform " + name);
  }
}

TEST(Names, AMissingOneMayBePassedOver) {
  Options options = {.uniforms = {named("nothing", {1}), named("scene.gamma", {0})}};
  EXPECT_FALSE(optimize(as_bytes(declarations()), options));
  options.ignore_missing = true;
  EXPECT_EQ(run(bake(declarations(), options), {})[0], std::bit_cast<std::uint32_t>(868.0F));
}

TEST(Names, OneStageNamesBytesForAll) {
  const std::string block = "#version 450\nlayout(push_constant) uniform P { float ";
  std::vector<Module> stages;
  for (const Words& spirv :
       {compile_glsl(block + "near; }; void main() { gl_Position = vec4(near); }", "vert"),
        compile_glsl(block + "x; }; layout(location = 0) out float c; void main() { c = x; }",
                     "frag")}) {
    stages.push_back(or_throw(Module::read(as_bytes(spirv))));
  }
  or_throw(compile(stages, {.optimizer = {.uniforms = {named("near", {0.25})}}, .link = true}));
  EXPECT_THAT(stages[1].print(), testing::HasSubstr("0.25"));
}

TEST(Ranking, PutsLoopsAndBranchesFirst) {
  Module module = or_throw(Module::read(as_bytes(shader(
      "layout(binding = 1) uniform U { float idle; float scale; vec2 curve; int mode; int taps; "
      "float edge; } u;",
      R"(float x = float(i) * u.scale * pow(u.curve.x, u.curve.y);
         if (u.mode == 2) put(x);
         for (int k = 0; k < u.taps; ++k) x = sin(x) + cos(x);
         if (x > u.edge) put(x);)"))));
  or_throw(module.optimize());
  std::string order;
  for (const UniformUse& use : or_throw(rank_uniforms(module))) {
    order += use.name + ' ' + std::to_string(use.place.offset) + '+' + std::to_string(use.bytes) +
             (use.loops != 0 ? " loop" : "") + (use.branches != 0 ? " branch" : "") + ", ";
  }
  EXPECT_EQ(order, "u.taps 20+4 loop, u.mode 16+4 branch, u.curve 8+8, u.scale 4+4, u.edge 24+4, ");
}

}  // namespace
}  // namespace sinter::test::baking
