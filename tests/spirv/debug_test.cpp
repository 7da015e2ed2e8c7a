// Lines and debug records through optimisation.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cctype>
#include <map>
#include <sstream>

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

/// The instructions from the first function on, with ids numbered by their first appearance.
std::string text_of_code(const Words& module) {
  const std::string text =
      disassemble(optimized(module, {.level = Level::None, .strip_debug = true}));
  std::istringstream words(text.substr(text.find("OpFunction ")));
  std::map<std::string, size_t> ids;
  std::string code;
  for (std::string word; words >> word;) {
    const bool is_numbered = word.size() > 1 && word[0] == '%' && std::isdigit(word.back()) != 0 &&
                             (std::isdigit(word[1]) != 0 || word[1] == '_');
    code +=
        (is_numbered ? "%" + std::to_string(ids.emplace(word, ids.size()).first->second) : word) +
        " ";
  }
  return code;
}

TEST(Debug, NeverChangesTheCode) {
  const std::pair<const char*, const char*> shaders[] = {
      {"comp", R"(uint twice(uint x) { return x + x; }
        void main() { uint s = w[0]; for (int i = 0; i < 2; ++i) { uint t = twice(s); s = t ^ w[1]; } w[2] = s; })"},
      {"comp", R"(struct Pair { uint a; uvec2 b[2]; };
        uint seed = 7;
        void step(inout Pair p, const uint k) { if (p.a > k) return; p.b[1].y += p.a * seed++; }
        void main() {
          Pair p = Pair(w[0], uvec2[](uvec2(1), uvec2(w[1])));
          step(p, 3); step(p, w[2]);
          switch (p.b[1].y) { case 1: w[3] = 1; case 2: w[4] = p.a; break; default: w[5] = seed; }
        })"},
      {"frag", R"(layout(location = 0) in vec4 v; layout(location = 0) out vec4 c;
        float wave(float x) { while (x > 1) { x *= 0.5; if (x == v.w) break; } return sin(x); }
        void main() {
          if (v.x < 0) discard;
          if (v.y < 0) discard;
          float taps[3] = {1, 2, v.z};
          for (int i = 0; i < 3; ++i) c[i] = v.x > 2 ? wave(taps[i]) : wave(v[i]) * 2;
        })"},
      // Optimising makes this one larger, so Level::Size leaves it alone.
      {"frag", R"(layout(location = 0) flat in int lane; layout(location = 0) out vec4 c[3];
        void main() { c[0][lane] = c[1][lane] = c[2][lane] = 1.0; })"}};
  for (const auto& [stage, code] : shaders) {
    const std::string source =
        std::string("#version 450\nlayout(binding = 0) buffer Data { uint w[]; };\n") + code;
    const auto code_with = [&, stage = stage](glsl::DebugInfo kind, Level level) {
      return text_of_code(
          optimized(compile_glsl(source, stage, kDefaultEnv, kind), {.level = level}));
    };
    for (const Level level : {Level::Speed, Level::Size}) {
      const std::string plain = code_with(glsl::DebugInfo::Names, level);
      EXPECT_EQ(code_with(glsl::DebugInfo::Lines, level), plain) << code;
      // An older glslang may crash on the records of a global's initializer.
      if (spirv_tools_year() < 2024) continue;
      EXPECT_EQ(code_with(glsl::DebugInfo::Full, level), plain) << code;
    }
  }
}

TEST(Debug, ALineThatNamesALocalValueIsDropped) {
  const Words output = optimized(assemble(R"(OpCapability Shader
    %debug = OpExtInstImport "NonSemantic.Shader.DebugInfo.100"
    OpMemoryModel Logical GLSL450
    OpEntryPoint Vertex %main "main"
    %name = OpString "a.vert"
    %void = OpTypeVoid
    %action = OpTypeFunction %void
    %uint = OpTypeInt 32 0
    %one = OpConstant %uint 1
    %file = OpExtInst %void %debug DebugSource %name
    %main = OpFunction %void None %action
    %entry = OpLabel
    %two = OpIAdd %uint %one %one
    %line = OpExtInst %void %debug DebugLine %file %one %two %one %one
    OpReturn
    OpFunctionEnd)"));
  EXPECT_EQ(validation_error(output), "");
  EXPECT_THAT(disassemble(output), Not(HasSubstr("DebugLine")));
}

TEST(Debug, RecordsOfALongChainOfCallsStayInProportion) {
  std::string source =
      "#version 450\nlayout(location = 0) out vec4 o;\nvec4 f0(vec4 a) { return a; }\n";
  for (int i = 1; i <= 300; ++i) {
    source += "vec4 f" + std::to_string(i) + "(vec4 a) { return sin(f" + std::to_string(i - 1) +
              "(a)); }\n";
  }
  const Words input = compile_glsl(source + "void main() { o = f300(gl_FragCoord); }", "frag",
                                   kDefaultEnv, glsl::DebugInfo::Full);
  const Words output = optimized(input);
  EXPECT_EQ(lines_of(output, spv::OpFunction).size(), 1);
  EXPECT_LT(output.size(), input.size());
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
