// Specialisation through the public API, and the promises of Level::Size.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <future>

#include "device/device.hpp"
#include "tests/spirv/binary.hpp"

namespace sinter::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

constexpr const char* kVariantShader = R"(#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x_id = 7) in;
layout(binding = 0) buffer Data { uint w[]; };
layout(constant_id = 0) const bool NEGATE = false;
layout(constant_id = 1) const int TAPS = 2;
layout(constant_id = 2) const float SCALE = 1.0;
layout(constant_id = 3) const uint64_t WIDE = 1ul;
layout(constant_id = 4) const int16_t NARROW = 1s;
layout(constant_id = 5) const double PRECISE = 1.0lf;
const ivec2 PAIR = ivec2(TAPS, TAPS * 3).yx;

void main() {
  if (gl_LocalInvocationIndex != 0) return;
  int taps[TAPS + 1];
  for (int i = 0; i <= TAPS; ++i) taps[i] = int(w[0]) + i;
  w[1] = uint(NEGATE ? -taps[TAPS] : taps[TAPS]);
  w[2] = uint(SCALE * 10.0) + uint(PRECISE * 100.0lf);
  w[3] = uint(WIDE >> 32);
  w[4] = uint(int(NARROW) + PAIR.x);
  w[5] = gl_WorkGroupSize.x;
})";

Module optimized_once() {
  Module module = *Module::read(as_bytes(compile_glsl(kVariantShader)));
  EXPECT_TRUE(module.optimize());
  return module;
}

Result<Words> variant_of(const Module& base, const Options& options) {
  Module variant = *base.copy();
  if (const Result<void> done = variant.optimize(options); !done) return done.error();
  return variant.write();
}

Words results_of(const Words& module) {
  EXPECT_EQ(validation_error(module), "");
  static const device::Device device = *device::Device::open();
  return *device.run_compute(module, Words{10, 0, 0, 0, 0, 0});
}

std::string error_for(const Specialization& value) {
  const Result<Words> words = variant_of(optimized_once(), {.specializations = {value}});
  EXPECT_FALSE(words);
  if (words) return {};
  EXPECT_EQ(words.error().kind, ErrorKind::InvalidOption);
  return words.error().message;
}

TEST(Variants, SetEveryTypeByIdOrName) {
  const Words words =
      *variant_of(optimized_once(), {.specializations = {{0U, true},
                                                         {"TAPS", int64_t{5}},
                                                         {"SCALE", 2.5},
                                                         {3U, uint64_t{9} << 32},
                                                         {4U, int64_t{-3}},
                                                         {5U, int64_t{2}},
                                                         {7U, Specialization::Bits{4}}},
                                     .verify_each = true});
  EXPECT_THAT(results_of(words), ElementsAre(10, -15U, 225, 9, 12, 4));
  EXPECT_THAT(disassemble(words), AllOf(Not(HasSubstr("Spec")), Not(HasSubstr("OpLoopMerge"))));
}

TEST(Variants, LeaveTheOtherConstantsOpenUnlessToldToFreezeThem) {
  const Module base = optimized_once();
  Options options = {.specializations = {{"TAPS", int64_t{1}}, {"TAPS", int64_t{3}}}};
  const Words open = *variant_of(base, options);
  EXPECT_THAT(disassemble(open), AllOf(HasSubstr("%SCALE SpecId 2"), Not(HasSubstr("SpecId 1"))));
  options.freeze_specialization = true;
  const Words frozen = *variant_of(base, options);
  EXPECT_THAT(disassemble(frozen), Not(HasSubstr("Spec")));
  for (const Words& words : {open, frozen}) {
    EXPECT_THAT(results_of(words), ElementsAre(10, 13, 110, 0, 10, 1));
  }
}

TEST(Variants, RefuseWhatCannotBeMeant) {
  EXPECT_THAT(error_for({6U, true}), HasSubstr("no specialisation constant 6"));
  EXPECT_THAT(error_for({"TAP", true}), HasSubstr("no specialisation constant TAP"));
  EXPECT_THAT(error_for({"TAPS", 1.5}), HasSubstr("does not fit"));
  EXPECT_THAT(error_for({"NARROW", int64_t{32768}}), HasSubstr("does not fit"));
  EXPECT_THAT(error_for({"WIDE", int64_t{-1}}), HasSubstr("does not fit"));
  EXPECT_THAT(error_for({"NEGATE", int64_t{2}}), HasSubstr("does not fit"));
  EXPECT_THAT(error_for({"SCALE", 1e39}), HasSubstr("does not fit"));
  EXPECT_THAT(error_for({"TAPS", int64_t{-1}}), HasSubstr("a length of 0"));
  EXPECT_THAT(error_for({7U, int64_t{0}}), HasSubstr("a workgroup size of 0"));
}

TEST(Variants, MayShortenAnArrayPastDeadCodeButNotLengthenOneIntoItsNeighbour) {
  const Module base = *Module::read(as_bytes(compile_glsl(R"(#version 450
    layout(constant_id = 0) const int N = 4;
    layout(binding = 0) buffer Data { uint w[N]; uint last; };
    uint[N] filled() { uint a[N]; for (int i = 0; i < N; ++i) a[i] = w[0] + i; return a; }
    void main() { w[1] = N > 3 ? filled()[3] : filled()[1]; })")));
  EXPECT_EQ(results_of(*variant_of(base, {.specializations = {{0U, int64_t{2}}}}))[1], 11);
  const Result<Words> longer = variant_of(base, {.specializations = {{0U, int64_t{5}}}});
  ASSERT_FALSE(longer);
  EXPECT_THAT(longer.error().message, HasSubstr("overlap"));
}

TEST(Variants, ComeTheSameFromAnyThreadAndLeaveTheirSourceAlone) {
  const Module base = optimized_once();
  const std::string before = base.print();
  const auto make = [&](int64_t taps) {
    return *variant_of(base, {.specializations = {{1U, taps}}});
  };
  std::vector<std::future<Words>> made;
  for (int64_t taps = 1; taps <= 8; ++taps)
    made.push_back(std::async(std::launch::async, make, taps));
  for (int64_t taps = 1; taps <= 8; ++taps) EXPECT_EQ(made[taps - 1].get(), make(taps));
  EXPECT_EQ(base.print(), before);
}

TEST(Variants, ACopyIsTheSameModuleWithItsDebugInfo) {
  const Words input = compile_glsl(R"(#version 450
    layout(binding = 0) buffer Data { uint w[]; };
    uint unused;
    uint find(uint x) {
      for (uint i = 0; i < w[0]; ++i) if (w[i] == x) return i;
      return 0;
    }
    void main() { switch (w[1]) { case 1: w[2] = find(3); default: w[3] = find(w[2]); } })",
                                   "comp", kDefaultEnv, glsl::DebugInfo::Full);
  Module module = *Module::read(as_bytes(input));
  ASSERT_TRUE(module.optimize());
  Module copy = *module.copy();
  const Words output = *module.write();
  // The copy must hold nothing of the original's.
  module = *Module::read(as_bytes(input));
  EXPECT_EQ(*copy.write(), output);
}

TEST(Variants, MayIgnoreConstantsThatTheModuleLacks) {
  Options options = {.specializations = {{99U, true}, {"ABSENT", 1.0}, {"TAPS", int64_t{5}}}};
  EXPECT_FALSE(variant_of(optimized_once(), options));
  options.ignore_missing = true;
  EXPECT_EQ(results_of(*variant_of(optimized_once(), options))[1], 15);
  options.specializations.push_back({"NEGATE", 2.5});
  EXPECT_FALSE(variant_of(optimized_once(), options));
}

TEST(Size, IsNeverLargerThanTheInput) {
  // Storing a lane through its whole vector takes more instructions.
  const Words input = optimized(compile_glsl(R"(#version 450
    layout(location = 0) flat in int lane;
    layout(location = 0) out vec4 colours[3];
    void main() { colours[0][lane] = colours[1][lane] = colours[2][lane] = 1.0; })",
                                             "frag"),
                                {.level = Level::None});
  ASSERT_GT(optimized(input, {}).size(), input.size());
  EXPECT_LE(optimized(input, {.level = Level::Size}).size(), input.size());
}

TEST(Size, KeepsALargeFunctionThatIsCalledTwice) {
  const Words input = compile_glsl(R"(#version 450
    layout(binding = 0) buffer Data { uint w[]; };
    uint mixed(uint x) {
      for (uint i = 0; i < w[0]; ++i) x = (x ^ (x >> 3)) * 7 + (x << w[i & 1]) - i / 3 + (x & 9);
      return x;
    }
    uint twice(uint x) { return x + x; }
    void main() { w[2] = mixed(twice(w[0])); w[3] = mixed(twice(w[2])); })");
  const Words small = optimized(input, {.level = Level::Size});
  EXPECT_THAT(disassemble(small),
              AllOf(HasSubstr("OpFunctionCall %uint %mixed"), Not(HasSubstr("twice"))));
  EXPECT_THAT(disassemble(optimized(input, {})), Not(HasSubstr("OpFunctionCall")));
  EXPECT_EQ(results_of(small), results_of(input));
}

TEST(Size, ALargeModuleGivesTheSameResultsOnceCompacted) {
  std::string source =
      "#version 450\nlayout(binding = 0) buffer Data { uint w[]; };\n"
      "uint step(uint x, uint k) { uint t[2] = {x, k}; return t[0] * 3 + t[1]; }\n"
      "void main() { uint x = 10;\n";
  uint32_t expected = 10;
  for (uint32_t k = 0; k < 600; ++k) {
    source += "x = step(x, " + std::to_string(k) + ");\n";
    expected = expected * 3 + k;
  }
  const Words input =
      compile_glsl(source + "w[1] = step(w[0], x); }", "comp", kDefaultEnv, glsl::DebugInfo::Full);
  EXPECT_EQ(results_of(optimized(input, {.verify_each = true}))[1], 10 * 3 + expected);
}

}  // namespace
}  // namespace sinter::test
