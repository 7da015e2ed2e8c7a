// Modules that are malformed, past a limit, or beyond Sinter: each gets one line with the cause.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/spirv/binary.hpp"

namespace sinter::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

struct Parts {
  std::string capabilities;
  std::string annotations;
  std::string globals;
  std::string code = "OpReturn";
  std::string functions;
};

/// The ids below 100 are the caller's.
Words module_with(const Parts& parts) {
  return assemble("OpCapability Shader " + parts.capabilities + R"(
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %100 "main"
    OpExecutionMode %100 LocalSize 1 1 1 )" +
                  parts.annotations + R"(
    %void = OpTypeVoid %action = OpTypeFunction %void %bool = OpTypeBool %uint = OpTypeInt 32 0
    %one = OpConstant %uint 1 %maybe = OpSpecConstantTrue %bool )" +
                  parts.globals + R"(
    %100 = OpFunction %void None %action %entry = OpLabel )" +
                  parts.code + " OpFunctionEnd " + parts.functions);
}

std::string verdict(std::span<const std::byte> bytes) {
  const Result<Words> output = optimize(bytes, {.verify_each = true});
  if (output) return "accepted";
  const auto& [kind, message] = output.error();
  EXPECT_EQ(message.find('\n'), std::string::npos);
  if (kind == ErrorKind::InvalidInput) return "invalid: " + message;
  return (kind == ErrorKind::Unsupported ? "unsupported: " : "fault: ") + message;
}
std::string verdict(const Words& words) { return verdict(as_bytes(words)); }
std::string verdict_on(const Parts& parts) { return verdict(module_with(parts)); }

std::string verdict_with_word(std::size_t index, std::uint32_t word) {
  Words words = module_with({});
  words[index] = word;
  return verdict(words);
}

auto invalid(const char* cause) { return AllOf(StartsWith("invalid: "), HasSubstr(cause)); }
auto unsupported(const char* cause) { return AllOf(StartsWith("unsupported: "), HasSubstr(cause)); }

TEST(BadInput, TheUndamagedModuleIsAccepted) { EXPECT_EQ(verdict_on({}), "accepted"); }

TEST(BadInput, ABadHeader) {
  EXPECT_THAT(verdict(Words{}), invalid("empty"));
  EXPECT_THAT(verdict(std::as_bytes(std::span("#version 450"))), invalid("not SPIR-V"));
  EXPECT_THAT(verdict_with_word(kVersionWord, 1), invalid("version"));
  EXPECT_THAT(verdict_with_word(kBoundWord, 0), invalid("bound"));
  EXPECT_THAT(verdict_with_word(kBoundWord, 100), invalid("id 100 is outside"));
  EXPECT_THAT(verdict_with_word(kHeaderWords, spv::OpCapability), invalid("no length"));
}

TEST(BadInput, EveryTruncationIsCalledOne) {
  const Words words = module_with({});
  for (std::size_t size = 4; size < 4 * words.size(); ++size) {
    EXPECT_THAT(verdict(as_bytes(words).first(size)), invalid("truncated")) << size;
  }
}

TEST(BadInput, BadDeclarations) {
  const std::vector<std::pair<const char*, const char*>> cases = {
      {"%1 = OpTypeVector %2 4", "id 2"},
      {"%1 = OpTypeStruct %1", "id 1"},
      {"%1 = OpTypeVector %one 4", "OpTypeVector"},
      {"%1 = OpTypeArray %uint %uint", "OpTypeArray"},
      {"%1 = OpConstantTrue %uint", "OpConstantTrue"},
      {"%1 = OpConstantNull %uint %1 = OpConstantNull %bool", "id 1 is defined twice"},
      {"%1 = OpVariable %uint Private", "OpVariable"},
      {"%1 = OpIAdd %uint %one %one", "outside any function"},
      {"!0x00010015", "too few operands"},
      {"!0x00030014 %fresh !1", "too many operands"},
  };
  for (const auto& [globals, cause] : cases) {
    EXPECT_THAT(verdict_on({.globals = globals}), invalid(cause)) << globals;
  }
  EXPECT_THAT(verdict_on({.annotations = "OpName %1 \"nothing\""}), invalid("id 1"));
  EXPECT_THAT(verdict_on({.annotations = "!0x00030005 !100 !0x61616161"}), invalid("OpName"));
}

TEST(BadInput, BadCode) {
  const std::vector<std::pair<const char*, const char*>> cases = {
      {"", "no terminator"},
      {"OpReturn OpReturn", "outside any block"},
      {"OpReturnValue %one", "wrong type"},
      {"%1 = OpIAdd %uint %one %2 OpReturn", "id 2"},
      {"%1 = OpIAdd %uint %one %1 OpReturn", "id 1"},
      {"%1 = OpIAdd %uint %one %entry OpReturn", "not a value"},
      {"%1 = OpIAdd %uint %one %maybe OpReturn", "OpIAdd"},
      {"%1 = OpCompositeExtract %uint %one 3 OpReturn", "OpCompositeExtract"},
      {"%1 = OpTypeFloat 32 OpReturn", "inside a function"},
      {"OpBranch %one", "not a block"},
      {"OpBranch %1 %1 = OpLabel OpBranch %1", "no OpLoopMerge"},
      {"OpBranch %1 %1 = OpLabel %2 = OpPhi %uint %one %1 OpReturn", "no input from"},
      {"OpSwitch %one %1 %1 = OpLabel OpReturn", "no OpSelectionMerge"},
      {"OpSelectionMerge %1 None OpSwitch %one %1 4 %1 4 %1 %1 = OpLabel OpReturn", "repeats"},
      {"OpSelectionMerge %2 None OpBranchConditional %maybe %1 %2 "
       "%1 = OpLabel %3 = OpNot %uint %one OpBranch %2 "
       "%2 = OpLabel %4 = OpNot %uint %3 OpReturn",
       "id 3"},
  };
  for (const auto& [code, cause] : cases) {
    EXPECT_THAT(verdict_on({.code = code}), invalid(cause)) << code;
  }
}

TEST(BadInput, FunctionPointersAreValidOutsideVulkan) {
  EXPECT_THAT(verdict_on({.capabilities = "OpCapability FunctionPointersINTEL"}),
              unsupported("function pointers"));
}

TEST(BadInput, RecursionIsValidOutsideVulkan) {
  EXPECT_THAT(verdict_on({.code = "%1 = OpFunctionCall %void %2 OpReturn",
                          .functions = "%2 = OpFunction %void None %action %3 = OpLabel "
                                       "%4 = OpFunctionCall %void %2 OpReturn OpFunctionEnd"}),
              unsupported("calls itself"));
}

TEST(BadInput, AnyOneWordChangedIsRefusedOrAccepted) {
  const Words original = compile_glsl(R"(#version 450
    layout(binding = 0) buffer Data { ivec2 pair; int words[]; };
    int find(int wanted) {
      for (int i = 0; i < 9; ++i) switch (words[i]) { case 1: return i; case 2: wanted++; }
      return wanted;
    }
    void main() { pair = abs(ivec2(find(pair.x), 1)).yx; })");
  for (std::size_t at = 0; at < original.size(); ++at) {
    for (const std::uint32_t word : {0U, ~0U, original[at] + 1, original[at] - 1}) {
      Words damaged = original;
      damaged[at] = word;
      EXPECT_THAT(verdict(damaged), Not(StartsWith("fault: "))) << "word " << at << " = " << word;
    }
  }
}

TEST(Limits, Size) {
  Words words = module_with({});
  words.resize(kMaxModuleBytes / 4 + 1);
  EXPECT_THAT(verdict(words), invalid("64 MiB"));
}

TEST(Limits, IdBound) {
  EXPECT_EQ(verdict_with_word(kBoundWord, 4'194'303), "accepted");
  EXPECT_THAT(verdict_with_word(kBoundWord, 4'194'304), invalid("4194303"));
}

/// `pattern` for each number below `count`, with `#` as that number and `+` as the next.
std::string unrolled(std::string_view pattern, int count, bool backwards = false) {
  std::string text;
  for (int step = 0; step < count; ++step) {
    const int i = backwards ? count - 1 - step : step;
    for (const char c : pattern) {
      if (c == '#' || c == '+') {
        text += std::to_string(c == '#' ? i : i + 1);
      } else {
        text += c;
      }
    }
  }
  return text;
}

std::string nested_selections(int depth, const std::string& name, const std::string& inside) {
  const std::string merge = " %" + name + "m# ";
  const std::string arm = " %" + name + "a# ";
  return unrolled("OpSelectionMerge" + merge + "None OpBranchConditional %maybe" + arm + merge +
                      arm + "= OpLabel ",
                  depth) +
         inside + unrolled(" OpBranch" + merge + merge + "= OpLabel ", depth, true) + "OpReturn";
}

constexpr const char* kEffect = "OpControlBarrier %one %one %one";

TEST(Limits, NestedConstructs) {
  EXPECT_EQ(verdict_on({.code = nested_selections(1023, "s", kEffect)}), "accepted");
  EXPECT_THAT(verdict_on({.code = nested_selections(1024, "s", kEffect)}), invalid("1023 deep"));
}

TEST(Limits, InliningDoesNotNestPastTheLimit) {
  EXPECT_EQ(verdict_on({.code = nested_selections(600, "s", "%1 = OpFunctionCall %void %2"),
                        .functions = "%2 = OpFunction %void None %action %3 = OpLabel " +
                                     nested_selections(600, "t", kEffect) + " OpFunctionEnd"}),
            "accepted");
}

TEST(Limits, NestedTypes) {
  const auto nested = [](int depth) {
    return verdict_on(
        {.globals = "%t0 = OpTypeFloat 32 " + unrolled("%t+ = OpTypeStruct %t# ", depth)});
  };
  EXPECT_EQ(nested(255), "accepted");
  EXPECT_THAT(nested(256), invalid("255 deep"));
}

std::string verdict_on_calls(int depth, const std::string& calls) {
  const std::string head = " = OpFunction %void None %action ";
  return verdict_on(
      {.code = "%1 = OpFunctionCall %void %f" + std::to_string(depth) + " OpReturn",
       .functions = "%f0" + head + "%2 = OpLabel " + kEffect + " OpReturn OpFunctionEnd " +
                    unrolled("%f+" + head + "%l# = OpLabel " + calls + " OpReturn OpFunctionEnd ",
                             depth, true)});
}

TEST(Limits, ALongChainOfCallsIsNoProblem) {
  EXPECT_EQ(verdict_on_calls(30'000, "%a# = OpFunctionCall %void %f#"), "accepted");
}

TEST(Limits, CallsThatDoubleAtEachLevelAreNotAllInlined) {
  EXPECT_EQ(verdict_on_calls(60, "%a# = OpFunctionCall %void %f# %b# = OpFunctionCall %void %f#"),
            "accepted");
}

TEST(Unsupported, WhatIsNewerThanTheGrammar) {
  EXPECT_THAT(verdict_with_word(kVersionWord, 0x10700), unsupported("1.7"));
  EXPECT_THAT(verdict_on({.code = "!0x0001FFF0 OpReturn"}), unsupported("opcode 65520"));
  EXPECT_THAT(verdict_on({.capabilities = "OpCapability !999999"}),
              unsupported("Capability 999999"));
  EXPECT_THAT(verdict_on({.annotations = "OpDecorate %one !999999"}), unsupported("Decoration"));
  EXPECT_EQ(verdict_on({.annotations = "OpSource !999999 1"}), "accepted");
}

TEST(Unsupported, WhatIsNoShader) {
  EXPECT_THAT(verdict_on({.capabilities = "OpCapability Kernel"}), unsupported("OpenCL"));
  EXPECT_THAT(verdict_on({.capabilities = "%1 = OpExtInstImport \"OpenCL.std\""}),
              unsupported("OpenCL.std"));
  // GraphARM, which older grammars know only as an unknown number.
  EXPECT_THAT(verdict_on({.capabilities = "OpCapability !4191"}),
              testing::AnyOf(unsupported("graph"), unsupported("Capability 4191")));
}

}  // namespace
}  // namespace sinter::test
