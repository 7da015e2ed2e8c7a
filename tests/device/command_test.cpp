// `sinter verify` as a user runs it.
#include "tests/device/harness.hpp"
#include "tests/support/files.hpp"
#include "tests/support/process.hpp"

namespace sinter::device {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

class Command : public testing::Test {
 protected:
  std::string file(const std::string& name, const std::string& contents) const {
    test::write_file(folder_ / name, contents);
    return folder_ / name;
  }

  std::string shader(const std::string& name, const std::string& statement) const {
    return file(name + ".frag", R"(#version 460
      layout(location = 0) in vec4 v;
      layout(location = 0) out vec4 c;
      void main() {)" + statement + ";}");
  }

  static test::Finished run(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {SINTER_PROGRAM, "verify", "--runs", "2"});
    return test::run_program(arguments);
  }

  std::filesystem::path path(const std::string& name) const { return folder_ / name; }

 private:
  test::TempDir folder_;
};

TEST_F(Command, OptimisesAndCompares) {
  const auto result = run({shader("a é", "c = v * 1 + 0"), "--bisect", "--device", "LavaPipe"});
  EXPECT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(
      result.out,
      StartsWith("same: 2 of 2 runs were conclusive and covered 100% of the code on llvmpipe"));
}

TEST_F(Command, NamesTheFirstPixelAndWritesImages) {
  const std::string after = shader("b", "c = vec4(1, gl_FragCoord.xy == vec2(5.5, 3.5), 0, 1)");
  const auto result =
      run({shader("a", "c = vec4(1, 0, 0, 1)"), "--against", after, "--images", path("new/dir/")});
  EXPECT_EQ(result.status, 2) << result.err;
  EXPECT_EQ(result.out, "different: run 1: colour 0, pixel (5, 3) (g): 0 before, 1 after\n");
  const auto image = [&](const std::string& name) {
    return test::read_file(path("new/dir/" + name + ".png"));
  };
  EXPECT_THAT(image("colour-0.before"), StartsWith("\x89PNG"));
  EXPECT_NE(image("colour-0.before"), image("colour-0.after"));
  EXPECT_EQ(image("depth.before"), image("depth.after"));
  EXPECT_NE(image("colour-0.difference"), image("depth.difference"));
}

TEST_F(Command, TakesPipelineState) {
  const auto state = [&](const std::string& factor, const std::string& more = "") {
    return file("state.json", "{" + more + R"("attachments": [{"format": "R8G8B8A8_UNORM",
      "blendEnable": true, "srcColorBlendFactor": "ONE", "dstColorBlendFactor": ")" +
                                  factor + R"(",
      "destination": {"read": "inputAttachment", "set": 0, "binding": 0}}]})");
  };
  const std::string input = shader("a", "c = v");
  EXPECT_THAT(run({input, "--state", state("SRC_ALPHA")}).out,
              testing::MatchesRegex("same: 2 of 2 runs were conclusive [^;]*"));
  const std::string tested = R"("alphaTest": {"compareOp": "LESS", "reference": 0.5},)";
  EXPECT_THAT(run({input, "--state", state("SRC_ALPHA", tested)}).out,
              testing::EndsWith("; lowered on both sides: alphaTest\n"));
  EXPECT_EQ(run({input, "--against", input, "--state", state("SRC_ALPHA")}).status, 2);
  const auto impossible = run({input, "--state", state("ONE", R"("rasterizationSamples": 3,)")});
  EXPECT_EQ(impossible.status, 1);
  EXPECT_THAT(impossible.err, HasSubstr("rasterizationSamples"));
}

TEST_F(Command, TakesSpirvOfEitherByteOrder) {
  test::Words words =
      compile({"frag", "layout(location = 0) out vec4 c; void main() { c = vec4(1); }"});
  for (std::uint32_t& word : words) word = __builtin_bswap32(word);
  test::write_words(path("swapped.spv"), words);
  EXPECT_EQ(run({path("swapped.spv"), "--against", shader("a", "c = vec4(1)")}).status, 0);
}

TEST_F(Command, GivesBeforeTheConstantsThatAfterHasFrozen) {
  const std::string input = file("a.frag", R"(#version 460
    layout(constant_id = 0) const int MODE = 1;
    layout(constant_id = 1) const float GAIN = 2;
    layout(constant_id = 2) const bool LIT = true;
    layout(location = 0) out vec3 c;
    void main() { c = vec3(MODE, GAIN, LIT); })");
  EXPECT_EQ(run({input, "--runs", "32", "--spec", "0=-7", "--spec", "GAIN=3"}).status, 0);
  EXPECT_EQ(run({input, "--runs", "32", "--freeze-spec"}).status, 0);
  const std::string frozen = file("b.frag", R"(#version 460
    layout(location = 0) out vec3 c;
    void main() { c = vec3(-7, 2, 1); })");
  EXPECT_EQ(run({input, "--against", frozen, "--spec", "MODE=-7"}).status, 0);
  EXPECT_EQ(run({input, "--against", frozen}).status, 2);
}

TEST_F(Command, IsInconclusiveWithAReason) {
  const auto idle = run({shader("a", "discard")});
  EXPECT_EQ(idle.status, 3);
  EXPECT_THAT(idle.out, StartsWith("inconclusive: BEFORE drew or wrote nothing"));
  const auto rays =
      run({file("a.rmiss", "#version 460\n#extension GL_EXT_ray_tracing : require\nvoid main() {}"),
           "--target-env", "vulkan1.2"});
  EXPECT_EQ(rays.status, 3) << rays.err;
  EXPECT_EQ(rays.out, "inconclusive: cannot run a ray tracing stage\n");
}

TEST_F(Command, EndsAShaderThatHangs) {
  // The loop is within the limit on trips, so each trip is made long.
  const auto result = run({file("hang.comp", R"(#version 460
    layout(local_size_x = 1024, local_size_y = 1) in;
    layout(binding = 0) buffer B { uint count; uint done[]; };
    #define TWICE(x) x x
    void main() {
      for (int i = 0; i < 30000 && done[gl_GlobalInvocationID.x] != 1000; ++i) {
        TWICE(TWICE(TWICE(TWICE(atomicAdd(count, 1);))))
      }
    })"),
                           "--timeout", "2"});
  EXPECT_EQ(result.status, 3) << result.err;
  EXPECT_EQ(result.out, "inconclusive: the driver ran past the time limit of 2 s on BEFORE\n");
}

TEST_F(Command, AnAfterThatAloneFailsToCompileIsDifferent) {
  // Sinter carries this instruction, but no Vulkan driver has it.
  const auto module = [&](const std::string& name, const std::string& instruction) {
    test::write_words(path(name), test::assemble(R"(
               OpCapability Shader
               OpMemoryModel Logical GLSL450
               OpEntryPoint GLCompute %main "main"
               OpExecutionMode %main LocalSize 1 1 1
       %void = OpTypeVoid
       %uint = OpTypeInt 32 0
       %type = OpTypeFunction %void
       %main = OpFunction %void None %type
      %start = OpLabel
               )" + instruction + R"(
               OpReturn
               OpFunctionEnd)"));
    return path(name).string();
  };
  const std::string good = module("good.spv", "");
  const std::string bad = module("bad.spv", "%queue = OpGetDefaultQueue %uint");
  const auto result = run({good, "--against", bad});
  EXPECT_EQ(result.status, 2) << result.err;
  EXPECT_THAT(result.out, HasSubstr("AFTER"));
  EXPECT_EQ(run({bad, "--against", bad}).status, 3);
}

TEST_F(Command, ReportsErrors) {
  const std::string good = shader("good", "c = v");
  const std::pair<std::vector<std::string>, const char*> cases[] = {
      {{path("missing.spv")}, "missing.spv"},
      {{good, "--against", file("junk.spv", "junk")}, "junk.spv"},
      {{good, "--against", good, "--bisect"}, "cannot go with --against"},
      {{good, "--device", "abacus"}, "no device is named 'abacus'; found: llvmpipe"},
      {{good, "--images", good + "/below"}, "cannot make"},
      {{good, "--runs", "0"}, "--runs"},
  };
  for (const auto& [arguments, cause] : cases) {
    const auto result = run(arguments);
    EXPECT_EQ(result.status, 1) << cause;
    EXPECT_THAT(result.err, HasSubstr(cause));
  }
}

TEST_F(Command, NeedsVulkanOnlyToVerify) {
  const auto traced = [&](std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {"env", "LD_DEBUG=files", SINTER_PROGRAM});
    return test::run_program(arguments).err;
  };
  const std::string input = shader("a", "c = v");
  EXPECT_THAT(traced({"verify", input, "--runs", "1"}), HasSubstr("libvulkan"));
  EXPECT_THAT(traced({"opt", input, "-o", path("out.spv")}),
              testing::Not(testing::ContainsRegex("libvulkan|libpng")));
}

}  // namespace
}  // namespace sinter::device
