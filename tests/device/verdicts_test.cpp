// What passes, what fails, and what cannot be decided.
#include "device/context.hpp"
#include "tests/device/harness.hpp"

namespace sinter::device {
namespace {

using Verdicts = OnDevice;

Source shade(const std::string& expression, const std::string& declarations = "") {
  return {"frag", declarations + R"(
    layout(binding = 0) uniform U { float a; float b; float c; int n; vec4 SourceSize; };
    layout(location = 0) in vec2 uv;
    layout(location = 0) out float colour;
    void main() { colour = )" +
                      expression + "; }"};
}

Source kernel(const std::string& statement, const std::string& declarations = "") {
  return {"comp", declarations + "\nlayout(binding = 0) buffer B { uint w[]; }; void main() {" +
                      statement + ";}"};
}

/// A vertex stage that runs `statements`, and a fragment stage that shows its varying `x`.
Sources pass_on(const std::string& type, const std::string& statements, const std::string& shown) {
  return {{"vert", "layout(location = 0) out " + type + R"( x;
    layout(binding = 0) uniform U { int n; };
    layout(location = 0) in vec4 position;
    void main() { )" + statements +
                       "; }"},
          {"frag", "layout(location = 0) in " + type + R"( x;
    layout(location = 0) out float colour;
    void main() { colour = )" +
                       shown + "; }"}};
}

// Every other test relies on the layer to find mistakes.
TEST_F(Verdicts, TheValidationLayerIsActive) {
  const Context& context = device().context();
  Scope scope;
  scope.create(context.device(), context.vk().CreateSampler, context.vk().DestroySampler,
               {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO, .minLod = 2, .maxLod = 1},
               "a sampler");
  EXPECT_THAT(take_validation_errors(), testing::Contains(testing::HasSubstr("maxLod")));
}

TEST_F(Verdicts, RoundingPassesUnlessExact) {
  const Sources before = {shade("uv.x")};
  const Sources after = {shade("uv.x * 1.000001")};
  EXPECT_TRUE(is(verify_sources(before, after), Outcome::Same, "runs were conclusive"));
  EXPECT_TRUE(is(verify_sources(before, after, {.exact = true}), Outcome::Different));
  EXPECT_TRUE(is(verify_sources(before, before, {.exact = true}), Outcome::Same));
}

// Mesa multiplies constant factors first, where it sees that they are constant.
TEST_F(Verdicts, TheDriversOwnReorderingIsNoExactDifference) {
  const Sources seen = {shade("uv.x * 0.7 * 1.1")};
  const Sources unseen = {shade("uv.x * 0.7 * (n < 9999 ? 1.1 : a)")};
  EXPECT_TRUE(is(verify_sources(seen, unseen, {.exact = true}), Outcome::Same));
  EXPECT_TRUE(is(verify_sources(seen, {shade("uv.x * (0.7 * 1.1) + 1e-7")}, {.exact = true}),
                 Outcome::Different));
}

TEST_F(Verdicts, LosingPreciseIsAnExactDifference) {
  const std::string scale = "float f(float x) { precise float r = x * 0.7 * 1.1; return r; }";
  EXPECT_TRUE(
      is(verify_sources({shade("f(uv.x)", scale)}, {shade("uv.x * 0.7 * 1.1")}, {.exact = true}),
         Outcome::Different));
}

TEST_F(Verdicts, OnePartInAThousandFails) {
  EXPECT_TRUE(is(verify_sources({shade("uv.x")}, {shade("uv.x * 1.001")}), Outcome::Different));
}

TEST_F(Verdicts, LegalRewritesPass) {
  const std::pair<const char*, const char*> rewrites[] = {
      {"(uv.x + a) + (uv.y - b)", "(uv.x - b) + (a + uv.y)"},
      {"uv.x * a - uv.x * b", "uv.x * (a - b)"},
      {"uv.x / 3 * 0.7", "uv.x * (0.7 / 3)"},
      {"1 / (uv.x * a * b - uv.y)", "1 / (uv.x * (a * b) - uv.y)"},
      {"mix(a, b, uv.x)", "a * (1 - uv.x) + b * uv.x"},
  };
  for (const auto& [before, after] : rewrites) {
    EXPECT_TRUE(is(verify_sources({shade(before)}, {shade(after)}, {}), Outcome::Same)) << before;
  }
}

TEST_F(Verdicts, RoundingThatDecidesEverythingIsInconclusive) {
  EXPECT_TRUE(is(verify_sources({shade("fract(sin(uv.x * 12.9898 + 1) * 437585.5)")},
                                {shade("fract(sin(uv.x * 12.989802 + 1) * 437585.5)")}),
                 Outcome::Inconclusive, "where rounding"));
}

// No float input reaches the step, so only a change in the shader's own rounding can explain it.
TEST_F(Verdicts, AStepThatRoundingTipsIsNoDifference) {
  const Sources before = {shade("floor((min(n, 0) + 1) / 41.0 * 41)")};
  const Sources after = {shade("floor((min(n, 0) + 1) * 41.0 / 41)")};
  EXPECT_TRUE(is(verify_sources(before, after, {.exact = true}), Outcome::Different));
  EXPECT_NE(verify_sources(before, after).outcome, Outcome::Different);
  EXPECT_TRUE(is(verify_sources({shade("floor(n * 3.0 / 4)")}, {shade("ceil(n * 3.0 / 4) - 1")}),
                 Outcome::Different));
}

TEST_F(Verdicts, IndicesStayWithinArraysOfDescriptors) {
  const std::string array = "layout(binding = 1) uniform V { float x; } v[3];";
  EXPECT_TRUE(is(verify_sources({shade("v[n].x", array)}, {shade("n > 2 ? 9 : v[n].x", array)}, {}),
                 Outcome::Same));
}

TEST_F(Verdicts, NansAreNoEvidenceButMayNotAppear) {
  const Sources nan = {shade("sqrt(-1 - abs(uv.x))")};
  EXPECT_TRUE(is(verify_sources(nan, nan), Outcome::Inconclusive, "nothing finite"));
  EXPECT_TRUE(is(verify_sources({shade("uv.x")}, nan), Outcome::Different, "nan after"));
}

TEST_F(Verdicts, AQuotientByAHugeDivisorIsNoEvidence) {
  const auto ratio = [](const std::string& size) {
    const std::string huge = "((1 + fract(uv.x) / 2) * " + size + ")";
    return Sources{shade("((1 + fract(uv.y) / 2) * " + size + ") / " + huge)};
  };
  EXPECT_TRUE(is(verify_sources(ratio("9e37"), {shade("0")}), Outcome::Inconclusive));
  EXPECT_TRUE(is(verify_sources(ratio("5e37"), {shade("0")}), Outcome::Different));
}

TEST_F(Verdicts, ZeroHasNoPowerOfZeroOrLess) {
  const auto power = [](const std::string& y) { return Sources{shade("pow(n, " + y + ")")}; };
  const auto with_five = [](const std::string& y) {
    return Sources{shade("n == 0 ? 5 : pow(n, " + y + ")")};
  };
  for (const char* y : {"-abs(c) - 0.5", "float(n / 100)"}) {
    EXPECT_TRUE(is(verify_sources(power(y), with_five(y)), Outcome::Same)) << y;
  }
  const std::string y = "abs(c) + 0.5";
  EXPECT_TRUE(is(verify_sources(power(y), with_five(y)), Outcome::Different));
}

TEST_F(Verdicts, WhatBecomesOfAnUnsetValueIsNoDifference) {
  const Sources before = {
      shade("f()", "float f() { float x; if (gl_FragCoord.x > 2) x = 1; return x; }")};
  EXPECT_TRUE(is(verify_sources(before, {shade("gl_FragCoord.x > 2 ? 1 : 5")}),
                 Outcome::Inconclusive, "unset value"));
  EXPECT_TRUE(is(verify_sources(before, {shade("gl_FragCoord.x > 3 ? 1 : 5")}), Outcome::Different,
                 "pixel (2, 0)"));
}

TEST_F(Verdicts, PartsOfArraysAndStructsMayBeUnsetToo) {
  const Sources before = {shade("f()", R"(
    struct S { vec2 v[2]; };
    float f() { S s; if (gl_FragCoord.x > 2) s.v[1].y = 1; return s.v[1].y; })")};
  EXPECT_TRUE(is(verify_sources(before, {shade("gl_FragCoord.x > 2 ? 1 : 5")}),
                 Outcome::Inconclusive, "unset value"));
  EXPECT_TRUE(is(verify_sources(before, {shade("gl_FragCoord.x > 3 ? 1 : 5")}), Outcome::Different,
                 "pixel (2, 0)"));
}

TEST_F(Verdicts, AMatrixThatAStageLeavesUnsetIsNoDifference) {
  const auto pipeline = [](const std::string& statement) {
    return pass_on("mat2", "gl_Position = position; " + statement, "x[1].y");
  };
  const Sources before = pipeline("if (n > 1) x = mat2(3)");
  EXPECT_TRUE(is(verify_sources(before, pipeline("x = mat2(n > 1 ? 3 : 5)")), Outcome::Same));
  EXPECT_TRUE(is(verify_sources(before, pipeline("x = mat2(5)")), Outcome::Different));
}

TEST_F(Verdicts, DataReachesBranches) {
  for (const std::string condition :
       {"a == 2", "a == 0 && b == 1", "a < 0", "a > 20", "n == 5", "SourceSize.x > 100", "uv.x < 0",
        "uv.x > 0.9 && uv.y < 0.1"}) {
    EXPECT_TRUE(
        is(verify_sources({shade("1")}, {shade(condition + " ? 2 : 1")}, {}), Outcome::Different))
        << condition;
  }
}

TEST_F(Verdicts, SizesAndIntegersAreSensible) {
  const Sources sensible = {shade("float(SourceSize.xy * SourceSize.zw == vec2(1) && n < 8)")};
  EXPECT_TRUE(is(verify_sources({shade("1")}, sensible, {.runs = 7}), Outcome::Same, "7 of 7"));
}

TEST_F(Verdicts, TheSeedChoosesTheData) {
  const auto message = [](std::uint32_t seed) {
    return verify_sources({shade("a")}, {shade("b")}, {.seed = seed}).message;
  };
  EXPECT_EQ(message(1), message(1));
  EXPECT_NE(message(1), message(2));
}

TEST_F(Verdicts, SpecialisationConstantsVaryUnlessTheySetASize) {
  const std::string constants = R"(layout(constant_id = 3) const int MODE = 0;
                                   layout(constant_id = 4) const int LENGTH = 2;
                                   float table[LENGTH + 1];)";
  EXPECT_TRUE(is(verify_sources({shade("MODE == 3 ? a : b", constants)}, {shade("b")}, {}),
                 Outcome::Different));
  EXPECT_TRUE(
      is(verify_sources({shade("table[0] = LENGTH", constants)}, {shade("2")}, {}), Outcome::Same));
}

TEST_F(Verdicts, WritingWhereBeforeWroteNothingIsDifferent) {
  EXPECT_TRUE(
      is(verify_sources({kernel("")}, {kernel("w[7] = 1000")}), Outcome::Different, "word 7 (w)"));
}

TEST_F(Verdicts, AChangedInterfaceIsDifferent) {
  const Source at_zero = {"vert", "layout(location = 0) out float f; void main() { f = 1; }"};
  const Source at_one = {"vert", "layout(location = 1) out float f; void main() { f = 1; }"};
  EXPECT_TRUE(is(verify_sources({at_zero}, {at_one}), Outcome::Different, "output at location 0"));
  EXPECT_TRUE(is(verify_sources({shade("a")}, {shade("x", "layout(location = 4) in float x;")}),
                 Outcome::Different, "input at location 4"));
}

TEST_F(Verdicts, VariablesBetweenStagesMayMove) {
  const auto pipeline = [](const std::string& slot) -> Sources {
    return {{"vert", "layout(location = 0) in vec4 p; layout(" + slot +
                         ") out float f; void main() { f = p.x; gl_Position = p; }"},
            {"frag", "layout(location = 0) out float c; layout(" + slot +
                         ") in float f; void main() { c = f; }"}};
  };
  EXPECT_TRUE(is(verify_sources(pipeline("location = 0"), pipeline("location = 3, component = 2")),
                 Outcome::Same));
}

TEST_F(Verdicts, WhatCannotBeRunIsInconclusiveWithTheReason) {
  const std::pair<Sources, const char*> cases[] = {
      {{{"tesc", "layout(vertices = 1) out; void main() {}"}}, "without the other"},
      {{{"vert", "void main() {}"}, shade("uv.x")}, "fragment stage reads location 0"},
      {{kernel("w[0] = x", "layout(push_constant) uniform P { layout(offset = 8192) uint x; };")},
       "push constant bytes"},
      {{kernel("w[0] = x[w[1]]", "layout(binding = 1) buffer H { uint x[1 << 28]; };")},
       "too large"},
      {{kernel("", "layout(local_size_x = 1024, local_size_y = 1024) in;")}, "workgroup"},
  };
  for (const auto& [sources, reason] : cases) {
    EXPECT_TRUE(is(verify_sources(sources, sources), Outcome::Inconclusive, reason));
  }
}

TEST_F(Verdicts, MismatchedStagesAreErrors) {
  EXPECT_TRUE(is(verify_sources({shade("a")}, {kernel("")}), Outcome::Error,
                 "fragment before; compute after"));
  const Sources twice = {shade("a"), shade("b")};
  EXPECT_TRUE(is(verify_sources(twice, twice), Outcome::Error, "two fragment stages"));
}

TEST_F(Verdicts, EveryEntryPointIsRun) {
  const auto module = [](const std::string& second_value) {
    const test::Words spirv = test::assemble(R"(
                 OpCapability Shader
                 OpMemoryModel Logical GLSL450
                 OpEntryPoint Fragment %first "first" %out
                 OpEntryPoint Fragment %second "second" %out
                 OpExecutionMode %first OriginUpperLeft
                 OpExecutionMode %second OriginUpperLeft
                 OpDecorate %out Location 0
         %void = OpTypeVoid
         %main = OpTypeFunction %void
        %float = OpTypeFloat 32
      %pointer = OpTypePointer Output %float
          %out = OpVariable %pointer Output
          %one = OpConstant %float 1
          %two = OpConstant %float 2
        %first = OpFunction %void None %main
            %a = OpLabel
                 OpStore %out %one
                 OpReturn
                 OpFunctionEnd
       %second = OpFunction %void None %main
            %b = OpLabel
                 OpStore %out )" + second_value + R"(
                 OpReturn
                 OpFunctionEnd)",
                                             "vulkan1.1");
    return std::vector{*load_binary(test::as_bytes(spirv))};
  };
  EXPECT_TRUE(is(verify(device(), module("%one"), module("%one"), {.runs = 1}), Outcome::Same));
  EXPECT_TRUE(is(verify(device(), module("%one"), module("%two"), {.runs = 1}), Outcome::Different,
                 "entry point second"));
}

TEST_F(Verdicts, AShaderThatReadsTheClockDisagreesWithItself) {
  if (!device().context().features().allows(
          static_cast<std::uint32_t>(spv::Capability::ShaderClockKHR))) {
    GTEST_SKIP() << "needs VK_KHR_shader_clock";
  }
  const Sources clock = {
      kernel("w[0] = clock2x32ARB().x", "#extension GL_ARB_shader_clock : require")};
  EXPECT_TRUE(is(verify_sources(clock, clock), Outcome::Inconclusive, "disagrees with itself"));
}

}  // namespace
}  // namespace sinter::device
