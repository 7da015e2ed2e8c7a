// What verify says that it ran, and how it gets to the rest.
#include "tests/device/harness.hpp"

namespace sinter::device {
namespace {

/// Most of a shader's instructions.
const std::string kBulk =
    "v[0] = sin(v[1]) * v[2] + cos(v[3]) * v[4] + exp(v[5]) * v[6] + v[7] * K;";

class Reached : public OnDevice {
 protected:
  static Sources guarded(const std::string& body, const std::string& k,
                         const std::string& declarations = "") {
    return {{"comp", "#define K " + k + "\n" + declarations + R"(
      layout(binding = 0) uniform U { uint mode; int n; float gain; uvec2 pair; };
      layout(binding = 1) buffer B { float v[]; };
      layout(push_constant) uniform P { uint flags; uint columns; };
      uint twice(uint x) { return 2 * x; }
      void main() { v[9] = 1; )" +
                         body + "}"}};
  }

  static Verdict against_itself(const std::string& body, const std::string& declarations = "",
                                const VerifyOptions& options = {.runs = 4}) {
    const Sources both = guarded(body, "1", declarations);
    return verify_sources(both, both, options);
  }

  /// The sides differ only in `kBulk`.
  static Verdict against_changed(const std::string& body, const std::string& declarations = "") {
    return verify_sources(guarded(body, "1", declarations), guarded(body, "2", declarations), {});
  }
};

TEST_F(Reached, DataIsSteeredByWhatBranchesCompare) {
  for (const std::string head : {
           "if (mode != 0x40) return;",
           "if (n != -1234 || gain != 17.25) return;",
           "if ((flags & 0x1000) == 0 || columns / 256 == 0) return;",
           "uint copy = twice(pair.y) + 6; if (copy != 2000) return;",
           "if (v[20] < 1000) return;",
           "switch (mode) { case 77: break; default: return; }",
       }) {
    EXPECT_TRUE(is(against_changed(head + kBulk), Outcome::Different, "steered")) << head;
  }
}

TEST_F(Reached, SpecialisationConstantsAreSteeredToo) {
  EXPECT_TRUE(is(against_changed("if (MODE == 99) {" + kBulk + "}",
                                 "layout(constant_id = 3) const int MODE = 0;"),
                 Outcome::Different));
}

TEST_F(Reached, EveryStageIsSteered) {
  const auto side = [](const std::string& of_vertex, const std::string& of_fragment) {
    return Sources{{"vert", R"(layout(location = 0) in vec4 position;
      layout(location = 1) in int kind;
      layout(location = 0) out float x;
      void main() { gl_Position = position; x = 1; if (kind == 300) x = )" +
                                of_vertex + "; }"},
                   {"frag", R"(layout(binding = 0) uniform usampler2D ids;
      layout(location = 0) in float x;
      layout(location = 0) out float colour;
      void main() { colour = x; if (texelFetch(ids, ivec2(1), 0).g == 5000) colour = )" +
                                of_fragment + "; }"}};
  };
  EXPECT_TRUE(is(verify_sources(side("2", "3"), side("4", "3"), {}), Outcome::Different));
  EXPECT_TRUE(is(verify_sources(side("2", "3"), side("2", "4"), {}), Outcome::Different));
}

TEST_F(Reached, ALargePartThatNeverRanIsNamed) {
  const std::string function = "\n#line 500\nvoid rare() { for (int i = 0; i < 2; ++i) {";
  const Sources both = {{"comp", R"(#define K 1
    layout(binding = 1) buffer B { float v[]; };)" +
                                     function + kBulk + R"(} }
    void main() { v[9] = 1; if (gl_LocalInvocationIndex == 70) rare(); })"}};
  const Verdict verdict = verify_sources(both, both);
  EXPECT_TRUE(is(verdict, Outcome::Inconclusive, "compute stage, function rare, label %"));
  const test::Words with_lines = test::compile_glsl("#version 460\n" + both[0].glsl, "comp",
                                                    "vulkan1.1", glsl::DebugInfo::Lines);
  const std::vector binaries = {*load_binary(test::as_bytes(with_lines))};
  EXPECT_TRUE(is(verify(device(), binaries, binaries, {.runs = 1}), Outcome::Inconclusive,
                 "function rare, line 500"));
}

TEST_F(Reached, ASmallPartThatNeverRanLowersTheShare) {
  EXPECT_TRUE(is(against_itself(kBulk), Outcome::Same, "covered 100%"));
  EXPECT_TRUE(is(against_itself(kBulk + "if (gl_LocalInvocationIndex == 70) v[8] = 1;"),
                 Outcome::Same, "covered 9"));
}

TEST_F(Reached, CodeThatConstantsRuleOutDoesNotCount) {
  EXPECT_TRUE(is(against_itself("uint two = twice(1); if (two == 3) {" + kBulk + "}"),
                 Outcome::Same, "covered 100%"));
  EXPECT_TRUE(
      is(against_itself("if (ON) {" + kBulk + "}", "layout(constant_id = 3) const bool ON = true;",
                        {.runs = 1, .frozen = {{{3U, false}}}}),
         Outcome::Same, "covered 100%"));
}

TEST_F(Reached, OnlyConclusiveRunsCount) {
  EXPECT_TRUE(
      is(against_itself("if (mode == 1) {" + kBulk + "v[0] = v[9] = sqrt(-1 - abs(gain)); }"),
         Outcome::Inconclusive, "not compared"));
}

TEST_F(Reached, DataThatStraysIsNeverRun) {
  EXPECT_TRUE(is(against_changed("float a[4]; if (n == 100000000) { a[n] = 1; v[8] = a[mode & 3];" +
                                 kBulk + "}"),
                 Outcome::Inconclusive, "not compared"));
  EXPECT_TRUE(is(against_itself("float a[4]; a[n * n + 4] = 1; v[8] = a[mode & 3];"),
                 Outcome::Inconclusive, "past the end"));
}

TEST_F(Reached, NorIsAnAddressThatStrays) {
  const std::string far = R"(#extension GL_EXT_buffer_reference : require
    layout(buffer_reference) buffer R { float x[]; };
    layout(binding = 2) uniform A { R r; };)";
  EXPECT_TRUE(is(against_changed("if (n == 100000000) { r.x[n] = 1;" + kBulk + "}", far),
                 Outcome::Inconclusive, "not compared"));
  EXPECT_TRUE(is(against_changed("if (n == 100) { r.x[n] = 1;" + kBulk + "}", far),
                 Outcome::Different, "steered"));
}

TEST_F(Reached, DataThatSpinsIsNeverRun) {
  EXPECT_TRUE(is(against_changed("if (mode == 900) { while (mode > 0) v[8] += 1;" + kBulk + "}"),
                 Outcome::Inconclusive, "not compared"));
  EXPECT_TRUE(
      is(against_itself("while (true) { v[8] += 1; if (n == 77 && n == mode + 1000000) break; }"),
         Outcome::Inconclusive, "loops for too long"));
}

TEST_F(Reached, AQuotientByZeroIsNoEvidence) {
  EXPECT_TRUE(is(verify_sources(guarded("v[0] = 9 / mode;", "1"),
                                guarded("v[0] = mode == 0 ? 5 : 9 / mode;", "1")),
                 Outcome::Same));
}

}  // namespace
}  // namespace sinter::device
