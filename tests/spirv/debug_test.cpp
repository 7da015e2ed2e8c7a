// Lines and debug records through optimisation.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/spirv/binary.hpp"

namespace sinter::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

constexpr const char* kShader = R"(#version 450
layout(binding = 0) buffer Data { uint a, b; };
uint scale(uint x) {
  return x * b;
}
void main() {
  uint sum = scale(a);
  if (sum > 9u)
    a = sum ^ b;
  b = sum / a;
})";

Words compiled(glsl::DebugInfo kind) { return compile_glsl(kShader, "comp", kDefaultEnv, kind); }

/// The OpLine in force at each instruction of the kind `wanted`; 0 where there is none.
Words lines_of(const Words& module, spv::Op wanted) {
  Words lines;
  std::uint32_t line = 0;
  for (const auto& [op, operands] : instructions_of(module)) {
    if (op == spv::OpLine) line = operands[1];
    if (op == spv::OpNoLine || op == spv::OpLabel) line = 0;
    if (op == wanted) lines.push_back(line);
  }
  return lines;
}

TEST(Debug, EachInstructionKeepsItsLine) {
  for (const Level level : {Level::None, Level::Speed}) {
    const Words output = optimized(compiled(glsl::DebugInfo::Lines), {.level = level});
    EXPECT_THAT(lines_of(output, spv::OpIMul), ElementsAre(4));
    EXPECT_THAT(lines_of(output, spv::OpUGreaterThan), ElementsAre(8));
    EXPECT_THAT(lines_of(output, spv::OpBitwiseXor), ElementsAre(9));
    EXPECT_THAT(lines_of(output, spv::OpUDiv), ElementsAre(10));
    EXPECT_THAT(disassemble(output), HasSubstr("return x * b;"));
  }
}

TEST(Debug, RecordsFollowInliningAndPromotion) {
  const Words input = compiled(glsl::DebugInfo::Full);
  if (!validation_error(input).empty()) GTEST_SKIP() << "this glslang's debug records are invalid";
  const Words output = optimized(input);
  EXPECT_EQ(validation_error(output), "");
  const std::string text = disassemble(output);
  for (const char* record : {"DebugLine", "DebugScope", "DebugInlinedAt", "DebugValue"}) {
    EXPECT_THAT(text, HasSubstr(record));
  }
  EXPECT_THAT(text, Not(HasSubstr("OpFunctionCall")));
}

TEST(Debug, StrippingLeavesNoTrace) {
  for (const glsl::DebugInfo kind : {glsl::DebugInfo::Lines, glsl::DebugInfo::Full}) {
    const Words output = optimized(compiled(kind), {.strip_debug = true});
    for (const char* trace : {"OpLine", "OpString", "OpSource", "OpModuleProcessed", "DebugInfo"}) {
      EXPECT_THAT(disassemble(output), Not(HasSubstr(trace)));
    }
    EXPECT_EQ(code_of(output), code_of(optimized(compiled(glsl::DebugInfo::Names))));
  }
}

TEST(Debug, PrintfIsAnEffectThatStrippingKeeps) {
  const Words input = compile_glsl(R"(#version 450
    #extension GL_EXT_debug_printf : require
    void main() { debugPrintfEXT("here"); debugPrintfEXT("here"); })");
  const Words output = optimized(input, {.strip_debug = true});
  EXPECT_EQ(validation_error(output), "");
  EXPECT_EQ(lines_of(output, spv::OpExtInst).size(), 2U);
  EXPECT_THAT(disassemble(output), HasSubstr("OpString \"here\""));
}

}  // namespace
}  // namespace sinter::test
