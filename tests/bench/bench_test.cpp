// The benchmarks count what they say they count, and the check can fail. Nothing here is timed.
#include <gmock/gmock.h>

#include "stats/size.hpp"
#include "tests/support/files.hpp"
#include "tests/support/process.hpp"
#include "tests/support/spirv.hpp"

namespace sinter::test {
namespace {

using testing::HasSubstr;

TEST(Size, LeavesOutDebugAndNonSemanticInstructions) {
  const device::Size size = device::measure(assemble(R"(
    OpCapability Shader                             ; 2 words
    OpExtension "SPV_KHR_non_semantic_info"
    %notes = OpExtInstImport "NonSemantic.Notes"
    %glsl = OpExtInstImport "GLSL.std.450"          ; 6
    %file = OpString "a.comp"
    OpName %main "main"
    %main = OpFunction %void None %type             ; 5
    %entry = OpLabel                                ; 2
    OpLine %file 1 1
    %note = OpExtInst %void %notes 1
    %root = OpExtInst %float %glsl Sqrt %two        ; 6
    OpReturn                                        ; 1
    OpFunctionEnd                                   ; 1
  )"));
  EXPECT_EQ(size.instructions, 3U);
  EXPECT_EQ(size.bytes, 4U * (5 + 23));
}

TEST(Bench, LeavesInvalidShadersOutOfBothSides) {
  const TempDir dir;
  write_words(dir / "deep/valid.spv", compile_glsl("#version 450\nvoid main() {}"));
  write_file(dir / "invalid.spv", "no");

  const Finished sets = run_program({SINTER_BENCH, "sets", dir.path()});
  EXPECT_EQ(sets.status, 0) << sets.err;
  EXPECT_THAT(sets.out, HasSubstr("1 invalid left out"));
  EXPECT_THAT(sets.out, testing::ContainsRegex("instructions, -O +2 +2 +2 +1.000"));

  const Finished check = run_program({SINTER_BENCH, "check", dir.path()});
  EXPECT_EQ(check.status, 0);
  EXPECT_THAT(check.out, HasSubstr("1 passed, 0 failed, 1 invalid left out"));
  EXPECT_EQ(run_program({SINTER_BENCH, "check", dir / "invalid.spv"}).status, 1);
}

TEST(Bench, TimesEachKindOfCompileThatSuitsTheShaders) {
  const TempDir dir;
  write_words(dir / "a.vert.spv", compile_glsl("#version 450\nvoid main() {}", "vert"));
  write_words(dir / "a.frag.spv", compile_glsl("#version 450\nvoid main() {}", "frag"));
  write_file(dir / "junk.spv", "junk");
  const Finished run = run_program({SINTER_BENCH, "speed", dir.path(), "--rounds", "1"});
  EXPECT_EQ(run.status, 0) << run.err;
  EXPECT_THAT(run.out, testing::ContainsRegex("\n-O +2 .*\nlink +1 .*\nvariant +2 "));
}

TEST(Bench, MeasuresTheLayerWithEachCache) {
  const TempDir dir;
  write_words(dir / "a.vert.spv", compile_glsl(R"(#version 450
    layout(location = 0) in ivec4 place;
    void main() { gl_Position = place; })",
                                               "vert"));
  write_words(dir / "a.frag.spv", compile_glsl(R"(#version 450
    layout(binding = 1) uniform U { vec4 tint; };
    layout(location = 0) out vec4 colour;
    void main() { colour = tint; })",
                                               "frag"));
  const Finished run =
      run_program({SINTER_BENCH, "layer", dir / "a.vert.spv", dir / "a.frag.spv", "--rounds", "1"});
  EXPECT_EQ(run.status, 0) << run.err;
  EXPECT_THAT(run.out, testing::ContainsRegex("on disk +[.0-9]+ +[-+].*in memory +[.0-9]+ +[-+]"));
}

TEST(Bench, MeasuresMachineCodeAfterEachTool) {
  const TempDir dir;
  write_words(dir / "a.vert.spv", compile_glsl(R"(#version 450
    layout(location = 0) in vec4 place;
    void main() { gl_Position = place; })",
                                               "vert"));
  write_words(dir / "a.frag.spv", compile_glsl(R"(#version 450
    layout(location = 0) out vec4 colour;
    void main() { colour = vec4(1); })",
                                               "frag"));
  write_file(dir / "invalid.spv", "junk");

  const Finished run = run_program({SINTER_BENCH, "machine", dir.path()});
  EXPECT_EQ(run.status, 0) << run.err;
  EXPECT_THAT(run.out, HasSubstr("left out: invalid"));
  EXPECT_THAT(run.out, testing::ContainsRegex("1 pipelines on .*NAVI21.*1 pipelines on .*VEGA10"));
  EXPECT_THAT(run.out, testing::ContainsRegex("\nInstructions( +[1-9][0-9]+){5}"));

  write_words(dir / "b.comp.spv", compile_glsl("#version 450\nvoid main() {}", "comp"));
  const Finished brief = run_program(
      {SINTER_BENCH, "machine", dir.path(), "--opt-only", "--gpu", "navi21", "--skip", "b"});
  EXPECT_EQ(brief.status, 0) << brief.err;
  EXPECT_THAT(brief.out, HasSubstr("left out: b: as asked"));
  EXPECT_THAT(brief.out, testing::ContainsRegex("\nGain scratch or spilled VGPRs( +0){3}\n"));
  EXPECT_THAT(brief.out, testing::ContainsRegex("\nLatency, geomean( +[-+][.0-9]+%){3}\n"));
}

TEST(Bench, TimesCreationOnBothDrivers) {
  const TempDir dir;
  write_words(dir / "a.comp.spv", compile_glsl("#version 450\nvoid main() {}"));
  write_file(dir / "invalid.spv", "junk");

  const Finished run = run_program({SINTER_BENCH, "create", dir.path()});
  EXPECT_EQ(run.status, 0) << run.err;
  EXPECT_THAT(run.out, HasSubstr("left out: invalid"));
  EXPECT_THAT(run.out, testing::ContainsRegex("1 pipelines on .*NAVI21.*1 pipelines on llvmpipe"));
  EXPECT_THAT(run.out, testing::ContainsRegex("\ninput +0.000 +[.0-9]+( +1.00){3}\n"));
  EXPECT_THAT(run.out, testing::ContainsRegex("\nsinter opt( +[.0-9]+){5}\n"));
}

}  // namespace
}  // namespace sinter::test
