#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <bit>

#include "device/device.hpp"
#include "sinter/pipeline.hpp"
#include "tests/spirv/forms.hpp"
#include "tests/support/result.hpp"

namespace sinter::test {
namespace {

/// Optimised, it has every form. Two structs swap places round a loop, and one has a layout.
constexpr const char* kHazards = R"(#version 460
layout(local_size_x = 1) in;
struct Hit { uvec3 at; uint id; uint extra[2]; };
layout(std430, binding = 0) buffer Data { uint w[12]; Hit saved[2]; };
Hit miss() { Hit h; h.id = 0; return h; }
Hit probe(uint i) {
  if (i == 1) return miss();
  Hit h; h.at.x = i + 9; h.at.z = i + 1; h.id = 9; h.extra[1] = w[2];
  return h;
}
uint find(uint key) {
  for (uint i = 0; i < w[0]; ++i) if (w[i] == key) return i;
  return 77;
}
void main() {
  Hit best = miss(), a = saved[0], b = saved[1];
  uint i = 0;
  do { Hit h = probe(i); best = h.id != 0 ? h : best; Hit t = a; a = b; b = t; } while (++i < w[0]);
  w[3] = best.at.x; w[4] = best.at.z; w[5] = best.id; w[6] = best.extra[w[1]];
  saved[0] = a; saved[1] = b;
  w[7] = find(8) + (int(w[8]) < -int(w[1]) ? 10 : 20) + uint(int(w[8]) / int(w[0]));
})";

TEST(Avoid, WritesNoneOfAnyCombinationAndKeepsTheResult) {
  Words buffer = {3, 1, 8, 0, 0, 0, 0, 0, static_cast<std::uint32_t>(-6)};
  while (buffer.size() < 28) buffer.push_back(static_cast<std::uint32_t>(buffer.size()));
  const device::Device device = or_throw(device::Device::open());
  for (const char* env : {"vulkan1.0", "vulkan1.2"}) {
    const Words input = compile_glsl(kHazards, "comp", env);
    const Words expected = or_throw(device.run_compute(input, buffer));
    ASSERT_THAT(Words(&expected[3], &expected[8]), testing::ElementsAre(11, 3, 9, 8, 10));
    ASSERT_EQ(forms_in(optimized(input)), kEveryForm);
    for (std::uint64_t forms = 1; forms <= kEveryForm; ++forms) {
      SCOPED_TRACE(forms);
      const Words output = optimized(input, {.avoid = forms});
      ASSERT_EQ(validation_error(output, env), "") << disassemble(output);
      EXPECT_EQ(forms_in(output) & forms, 0U);
      if (!std::has_single_bit(forms) && forms != kEveryForm) continue;
      EXPECT_EQ(or_throw(device.run_compute(output, buffer)), expected);
    }
  }
}

TEST(Avoid, HoldsAtEveryLevelThoughTheOutputGrows) {
  const Words input = optimized(compile_glsl(kHazards), {.level = Level::Size});
  for (const Level level : {Level::None, Level::Size}) {
    EXPECT_EQ(forms_in(optimized(input, {.level = level, .avoid = kEveryForm})), 0U);
  }
}

TEST(Avoid, HoldsForCopies) {
  Module module = or_throw(Module::read(as_bytes(compile_glsl(kHazards))));
  ASSERT_TRUE(module.optimize({.avoid = kEveryForm}));
  EXPECT_EQ(forms_in(or_throw(module.write())), 0U);
  Module variant = or_throw(module.copy());
  ASSERT_TRUE(variant.optimize({.verify_each = true}));
  EXPECT_EQ(forms_in(or_throw(variant.write())), 0U);
}

TEST(Avoid, HoldsForLinkedStagesAndTheirPreamble) {
  const auto stage = [](const std::string& name, const std::string& code) {
    const std::string start = "#version 460\nlayout(binding = 0) uniform U { int a; uint b; };\n";
    return or_throw(Module::read(as_bytes(compile_glsl(start + code, name))));
  };
  const auto forms_with = [&](std::uint64_t avoid) {
    std::array stages = {
        stage("vert", "void main() { gl_Position = vec4(uint(gl_VertexIndex) + b); }"),
        stage("frag", R"(layout(location = 0) out float c;
            void main() { c = gl_FragCoord.x * exp(sin(float((int(b) >> 3) + a))); })")};
    CompiledPipeline compiled = or_throw(compile(
        stages, {.optimizer = {.avoid = avoid}, .link = true, .preamble = PreambleOptions{1, 0}}));
    return std::array{forms_in(or_throw(stages[0].write())),
                      forms_in(or_throw(compiled.preamble.value().shader.write()))};
  };
  EXPECT_THAT(forms_with(0), testing::Each(kAvoidMixedSign));
  EXPECT_THAT(forms_with(kAvoidMixedSign), testing::Each(0U));
}

TEST(Avoid, SpellsAnUndefinedAddress) {
  const Words input = compile_glsl(R"(#version 460
#extension GL_EXT_buffer_reference : require
layout(buffer_reference) buffer Node;
layout(buffer_reference) buffer Node { Node next; uint key; };
layout(push_constant) uniform Start { Node first; uint key; };
void main() {
  Node last;
  for (Node at = first; at.key != key; at = at.next) last = at;
  last.key = 0;
})");
  ASSERT_NE(forms_in(optimized(input)) & kAvoidUndef, 0U);
  const Words output = optimized(input, {.avoid = kAvoidUndef});
  EXPECT_EQ(validation_error(output), "");
  EXPECT_EQ(forms_in(output) & kAvoidUndef, 0U);
}

TEST(Avoid, RefusesAFormThatItDoesNotKnow) {
  const auto output = optimize(as_bytes(compile_glsl(kHazards)), {.avoid = kEveryForm + 1});
  ASSERT_FALSE(output);
  EXPECT_EQ(output.error().kind, ErrorKind::InvalidOption);
}

}  // namespace
}  // namespace sinter::test
