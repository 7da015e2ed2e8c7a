// Random programs, baked and guarded. `--gtest_random_seed=N` takes the Nth set of them.
#include <gtest/gtest.h>

#include <cstring>
#include <random>

#include "tests/bake/judge.hpp"
#include "tests/preamble/generator.hpp"
#include "tests/random/check.hpp"
#include "tests/random/interpreter/interpreter.hpp"
#include "tests/support/result.hpp"

namespace sinter::test::baking {
namespace {

constexpr std::uint32_t kUniformWords = 8;

std::uint32_t first_seed(std::uint32_t count) {
  return count * static_cast<std::uint32_t>(GTEST_FLAG_GET(random_seed));
}

Words run_on_buffer(const Words& spirv, const Words& buffer) {
  Memory memory;
  std::memcpy(memory.results.data(), buffer.data(), memory.results.size());
  std::memcpy(memory.parts[0].data(), buffer.data(), sizeof buffer[0] * kUniformWords);
  return run(spirv, memory);
}

TEST(Random, ProgramsAgreeWithTheInterpreterAndTheDriver) {
  constexpr std::uint32_t kCount = 60;
  std::uint32_t guards = 0;
  for (std::uint32_t seed = first_seed(kCount); seed < first_seed(kCount) + kCount; ++seed) {
    SCOPED_TRACE(seed);
    const random::Program program = random::generate({.seed = seed, .has_uniforms = true});
    const Words given = random::initial_buffer(program);
    Options options = {.level = seed % 4 == 0 ? Level::Size : Level::Speed};
    for (std::uint32_t word = 0; word < kUniformWords; ++word) {
      if (seed % 2 == 0 && (seed / 2 + word) % 3 == 0) continue;
      options.uniforms.push_back(UniformValue::of_bytes({.binding = 1, .offset = 4 * word},
                                                        std::as_bytes(std::span(&given[word], 1))));
    }
    // Odd seeds make variants of an optimised module.
    const Words general = bake(program.spirv, {.level = options.level});
    const Words baked = bake(seed % 2 == 0 ? program.spirv : general, options);
    options.guard_uniforms = true;
    const Words guarded = bake(seed % 2 == 0 ? program.spirv : general, options);
    guards += guarded.size() > general.size() ? 1 : 0;

    const auto expect_same = [&](const Words& output, const Words& buffer, bool on_driver) {
      const Words expected = or_throw(random::interpret(program.spirv, buffer));
      EXPECT_EQ(random::difference(random::interpret(output, buffer), expected), "");
      // The driver has faults of its own.
      if (on_driver && run_on_buffer(output, buffer) != expected) {
        EXPECT_NE(run_on_buffer(program.spirv, buffer), expected) << "wrong on the driver";
      }
    };
    expect_same(baked, given, seed % 6 == 0);
    expect_same(guarded, given, seed % 6 == 1);
    for (std::uint32_t word = 0; word < kUniformWords; ++word) {
      Words other = given;
      other[word] ^= 1U << (seed + word) % 32;
      expect_same(guarded, other, seed % 6 == 2 && word == seed % kUniformWords);
    }
  }
  EXPECT_GT(guards, kCount / 4);
}

TEST(Random, PipelinesSurviveLinkingAndPreambles) {
  constexpr std::uint32_t kCount = 2;
  std::uint32_t same = 0;
  for (std::uint32_t seed = first_seed(kCount); seed < first_seed(kCount) + kCount; ++seed) {
    std::mt19937 dice(seed);
    Options options = {.guard_uniforms = seed % 2 == 0};
    for (const char* name :
         {"u.n.x", "u.n.y", "u.n.z", "u.x.x", "u.x.y", "u.x.w", "u.last", "p.n.x", "p.n.y", "p.x.x",
          "u.m[1].x", "pairs[1].scale", "pairs[2].step"}) {
      if (dice() % 4 != 0)
        options.uniforms.push_back(named(name, {static_cast<double>(dice() % 3)}));
    }
    const std::string verdict = preambles::run(
        preambles::hoist(preambles::generate(seed), {.optimizer = options}), false, options);
    EXPECT_TRUE(verdict == "same" || verdict.starts_with("inconclusive"))
        << seed << ": " << verdict;
    same += verdict == "same" ? 1 : 0;
  }
  EXPECT_GT(same, 0U);
}

}  // namespace
}  // namespace sinter::test::baking
