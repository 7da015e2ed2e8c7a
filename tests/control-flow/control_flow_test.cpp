// Structured control flow at the edge of validity.
//
//     valid/      spirv-val accepts it
//     lenient/    some spirv-val rejects it, but its meaning is plain, so Sinter writes it validly
//     invalid/    spirv-val rejects it, and so does Sinter unless it is to structurise
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <stdexcept>

#include "device/device.hpp"
#include "sinter/sinter.hpp"
#include "tests/support/files.hpp"
#include "tests/support/spirv.hpp"

namespace sinter::test {
namespace {

namespace fs = std::filesystem;

class Valid : public testing::TestWithParam<fs::path> {};
class Invalid : public testing::TestWithParam<fs::path> {};

constexpr std::uint32_t kLoopMerge = 246;
constexpr std::uint32_t kSelectionMerge = 247;

Words without(Words words, std::initializer_list<std::uint32_t> opcodes) {
  for (auto at = words.begin() + 5; at != words.end();) {
    const auto end = at + (*at >> 16);
    at = std::ranges::count(opcodes, *at & 0xFFFF) != 0 ? words.erase(at, end) : end;
  }
  return words;
}

Words structurized(const Words& input, Level level = Level::Speed) {
  const Result<Words> output =
      optimize(as_bytes(input), {.level = level, .verify_each = true, .structurize = true});
  if (!output) throw std::runtime_error(output.error().message);
  EXPECT_EQ(validation_error(*output), "") << disassemble(*output);
  return *output;
}

TEST_P(Valid, CanDoWithoutItsMerges) {
  const Words input = assemble(read_file(GetParam()));
  EXPECT_EQ(structurized(input), *optimize(as_bytes(input)));
  for (const Level level : {Level::None, Level::Size}) {
    structurized(without(input, {kLoopMerge, kSelectionMerge}), level);
    structurized(without(input, {kLoopMerge}), level);
    structurized(without(input, {kSelectionMerge}), level);
  }
}

TEST_P(Valid, GivesValidOutput) {
  const Words input = assemble(read_file(GetParam()));
  std::vector levels = {Level::None, Level::Speed};
  if (GetParam().parent_path().filename() == "valid") {
    ASSERT_EQ(validation_error(input), "");
    // This level may give back its input, if that is smaller.
    levels.push_back(Level::Size);
  }
  for (const Level level : levels) {
    // The second round reads the writer's own layout.
    Words words = input;
    for (int round = 0; round < 2; ++round) {
      const Result<Words> output = optimize(as_bytes(words), {.level = level, .verify_each = true});
      ASSERT_TRUE(output) << output.error().message;
      words = *output;
      ASSERT_EQ(validation_error(words), "") << disassemble(words);
    }
  }
}

TEST_P(Valid, SurvivesBeingText) {
  const std::string text = Module::read(as_bytes(assemble(read_file(GetParam()))))->print();
  Result<Module> parsed = Module::parse(text);
  ASSERT_TRUE(parsed) << parsed.error().message << "\n" << text;
  EXPECT_EQ(parsed->print(), text);
  EXPECT_EQ(validation_error(*parsed->write()), "") << text;
}

TEST_P(Invalid, IsRefusedWithTheBlockAtFault) {
  const Words input = assemble(read_file(GetParam()));
  ASSERT_NE(validation_error(input), "");
  const Result<Module> module = Module::read(as_bytes(input));
  ASSERT_FALSE(module) << module->print();
  EXPECT_EQ(module.error().kind, ErrorKind::InvalidInput);
  EXPECT_THAT(module.error().message, testing::ContainsRegex("block [0-9]+.*--structurize"));
  structurized(input, Level::None);
}

/// Invocation i of four leaves the loop on trip i, unless that is past `words[0]`.
constexpr const char* kLeavesInTurn = R"(#version 450
  #extension GL_KHR_shader_subgroup_arithmetic : require
  #extension GL_EXT_control_flow_attributes : require
  layout(local_size_x = 4) in;
  layout(binding = 0) buffer Data { uint words[]; };
  uint count() { return subgroupAdd(1u); }
  void main() {
    uint self = gl_LocalInvocationIndex, seen = 0;
    [[dont_unroll]] for (uint trip = 0; trip <= words[0]; ++trip) {
      if (trip == self) { seen = count(); break; }
    }
    [[dont_flatten]] if (self < 2) seen += 10 * count();
    words[1 + self] = seen + 100 * count();
  })";

TEST(Structurize, ReconvergesAsEarlyAsTheGivenMergesAllow) {
  const Result<device::Device> device = device::Device::open();
  ASSERT_TRUE(device) << device.error().message;
  const Words shader = compile_glsl(kLeavesInTurn);
  for (const Level level : {Level::None, Level::Speed}) {
    const auto run = [&](std::initializer_list<std::uint32_t> removed) {
      return *device->run_compute(structurized(without(shader, removed), level),
                                  Words{2, 0, 0, 0, 0});
    };
    EXPECT_EQ(run({kSelectionMerge}), (Words{2, 421, 421, 401, 400}));
    // The three that break now wait for each other.
    EXPECT_EQ(run({kLoopMerge}), (Words{2, 423, 423, 403, 400}));
    EXPECT_EQ(run({kLoopMerge, kSelectionMerge}), (Words{2, 423, 423, 403, 400}));
  }
}

TEST(Structurize, KeepsTheHintsOfGivenMerges) {
  const Words shader = compile_glsl(kLeavesInTurn);
  EXPECT_THAT(disassemble(structurized(without(shader, {kSelectionMerge}))),
              testing::HasSubstr("DontUnroll"));
  EXPECT_THAT(disassemble(structurized(without(shader, {kLoopMerge}))),
              testing::HasSubstr("DontFlatten"));
}

TEST(Structurize, KeepsSourceLines) {
  const Words shader = compile_glsl(kLeavesInTurn, "comp", kDefaultEnv, glsl::DebugInfo::Full);
  const std::string text =
      disassemble(structurized(without(shader, {kLoopMerge, kSelectionMerge})));
  EXPECT_THAT(text,
              testing::AllOf(testing::HasSubstr("DebugLine"), testing::HasSubstr("DebugValue")));
}

std::string test_name(const testing::TestParamInfo<fs::path>& info) {
  std::string name = info.param.stem().string();
  std::ranges::replace(name, '-', '_');
  return name;
}

INSTANTIATE_TEST_SUITE_P(ControlFlow, Valid,
                         testing::ValuesIn(find_files(SINTER_TEST_DIR "/valid", ".spvasm")),
                         test_name);
INSTANTIATE_TEST_SUITE_P(Lenient, Valid,
                         testing::ValuesIn(find_files(SINTER_TEST_DIR "/lenient", ".spvasm")),
                         test_name);
INSTANTIATE_TEST_SUITE_P(ControlFlow, Invalid,
                         testing::ValuesIn(find_files(SINTER_TEST_DIR "/invalid", ".spvasm")),
                         test_name);

}  // namespace
}  // namespace sinter::test
