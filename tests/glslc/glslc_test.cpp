// What sinter-glslc does that a comparison with glslc cannot show.
#include "tests/glslc/fixture.hpp"

namespace sinter::test {
namespace {

using testing::AllOf;

TEST_F(Glslc, OptimisesOnlyOnRequest) {
  succeeds(
      "sinter-glslc a.comp -o plain.spv; sinter-glslc -O a.comp -o fast.spv;"
      "sinter-glslc -Os -g -fpreserve-bindings a.comp -o kept.spv");
  EXPECT_THAT(assembly("plain.spv"), AllOf(HasSubstr("OpFunctionCall"), HasSubstr("Binding 7")));
  EXPECT_EQ(read("fast.spv"), succeeds("sinter opt --strip-debug --prune-unused a.comp -o -"));
  EXPECT_THAT(assembly("kept.spv"),
              AllOf(Not(HasSubstr("OpFunctionCall")), HasSubstr("%never_sampled Binding 7"),
                    HasSubstr("OpLine")));
}

TEST_F(Glslc, AModuleThatIsTooNewIsWrittenUnoptimised) {
  write("new.comp", R"(#version 450
#extension GL_EXT_spirv_intrinsics : require
spirv_instruction(capabilities = [65000], id = 0) void nothing();
void main() { nothing(); })");
  EXPECT_EQ(succeeds("sinter-glslc -O new.comp -o -"), succeeds("sinter-glslc new.comp -o -"));
  EXPECT_THAT(shell("sinter-glslc -O -Wunoptimized new.comp").err,
              HasSubstr("new.comp: warning: unknown Capability 65000"));
}

TEST_F(Glslc, HlslIsValidWithoutOptimising) {
  succeeds("sinter-glslc -fshader-stage=frag -fentry-point=Pixel -x hlsl - < s.hlsl");
  EXPECT_THAT(assembly("a.spv"), HasSubstr("OpImageSampleImplicitLod"));
  const Finished run = shell("sinter-glslc -w -fshader-stage=frag -fentry-point=None s.hlsl");
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.err, HasSubstr("s.hlsl: error: Linking fragment stage: Entry point not found"));
}

TEST_F(Glslc, ItsTextCompilesToTheSameModule) {
  const std::string module = succeeds("sinter-glslc -O -Ilib d/outer.vert -o -");
  EXPECT_EQ(
      succeeds("sinter-glslc -E -Ilib d/outer.vert -o flat.vert; sinter-glslc -O flat.vert -o -"),
      module);
  succeeds("sinter-glslc -S -Ilib d/outer.vert; sinter-glslc -c outer.vert.spvasm");
  EXPECT_THAT(assembly("outer.vert.spv"), HasSubstr("OpConstant %float 3"));
  EXPECT_THAT(shell("printf '\\nOpNothing' > x.spvasm; sinter-glslc x.spvasm").err,
              testing::StartsWith("x.spvasm:2: error: "));
}

TEST_F(Glslc, TakesSourcesThatGlslcDoesNot) {
  succeeds("cp g.vs g.fs; sinter-glslc -c g.vs g.fs f.frag.glsl");
  EXPECT_THAT(assembly("g.vs.spv"), HasSubstr("OpEntryPoint Vertex"));
  EXPECT_THAT(assembly("g.fs.spv"), HasSubstr("OpEntryPoint Fragment"));
  EXPECT_THAT(assembly("f.frag.spv"), HasSubstr("OpEntryPoint Fragment"));
}

TEST_F(Glslc, NamesAFlagThatItLacks) {
  fails("sinter-glslc --show-limits", "sinter-glslc: error: unsupported option: '--show-limits'");
  fails("sinter-glslc -fnew a.vert", "sinter-glslc: error: unknown argument: '-fnew'");
  EXPECT_THAT(shell("sinter-glslc -flimit='MaxFish 1' a.vert").err, HasSubstr("limit MaxFish"));
  EXPECT_THAT(succeeds("sinter-glslc --help"), HasSubstr("-fauto-bind-uniforms"));
  EXPECT_THAT(succeeds("sinter-glslc --version"), HasSubstr("\nglslang 1"));
}

TEST_F(Glslc, LosesNoSourceAndNoOutput) {
  fails("sinter-glslc a.vert -o b.frag", "b.frag: the output would overwrite");
  fails("sinter-glslc -E -Ilib d/outer.vert -o d/near.h", "d/near.h: the output would overwrite");
  fails("sinter-glslc -MD -MF b.frag a.vert -o new.spv", "b.frag: the output would overwrite");
  EXPECT_FALSE(exists("new.spv"));
  fails("cp a.vert d/; sinter-glslc -c a.vert d/a.vert", "'a.vert.spv' is already an output of");
  // But its own text may be written again.
  succeeds(
      "cp b.frag flat.glsl; echo '; SPIR-V' > a.vert.spvasm; sinter-glslc -S a.vert;"
      "sinter-glslc -E a.vert -o flat.glsl");
}

TEST_F(Glslc, ADepfileEscapesNamesOrFails) {
  EXPECT_EQ(succeeds("mv lib 'my $lib'; sinter-glslc -M -I'my $lib' -MF rule.d d/outer.vert"),
            "outer.vert.spv: d/outer.vert d/near.h my\\ $$lib/far.h\n");
  EXPECT_THAT(read("rule.d"), HasSubstr("my\\ $$lib/far.h"));
  fails("mv my* 'a;b'; sinter-glslc -MD -I'a;b' d/outer.vert -o new.spv", "cannot list a;b/far.h");
  EXPECT_FALSE(exists("new.spv"));
}

/// As ggml does, the project asks which extensions there are by the text of the errors.
TEST_F(Glslc, OneVariableSwitchesACMakeProject) {
  write("probe.comp", "#version 460\n#extension GL_none : require\nvoid main() {}\n");
  write("CMakeLists.txt", R"(
    cmake_minimum_required(VERSION 3.24)
    project(game NONE)
    find_package(Vulkan COMPONENTS glslc REQUIRED)
    execute_process(COMMAND ${Vulkan_GLSLC_EXECUTABLE} -o - -fshader-stage=compute
                    --target-env=vulkan1.3 ${CMAKE_SOURCE_DIR}/probe.comp ERROR_VARIABLE errors)
    if(NOT errors MATCHES "extension not supported: GL_none")
      message(FATAL_ERROR "${errors}")
    endif()
    add_custom_command(OUTPUT outer.spv DEPFILE outer.d VERBATIM
      COMMAND Vulkan::glslc -O -MD -MF outer.d "-I${CMAKE_SOURCE_DIR}/my lib"
              ${CMAKE_SOURCE_DIR}/d/outer.vert -o outer.spv)
    add_custom_target(shaders ALL DEPENDS outer.spv))");
  const std::string cmake = "'" SINTER_CMAKE "'";
  succeeds("mv lib 'my lib'; " + cmake +
           " -G Ninja -B out -DVulkan_GLSLC_EXECUTABLE=$(command -v sinter-glslc)"
           " -DVulkan_LIBRARY=unused; " +
           cmake + " --build out");
  EXPECT_THAT(assembly("out/outer.spv"), HasSubstr("OpConstant %float 3"));
  EXPECT_THAT(succeeds(cmake + " --build out"), HasSubstr("no work to do"));
  succeeds("echo 'const float FAR = 5;' > my*/far.h; touch -d +1hour my*/far.h; " + cmake +
           " --build out");
  EXPECT_THAT(assembly("out/outer.spv"), HasSubstr("OpConstant %float 6"));
}

}  // namespace
}  // namespace sinter::test
