#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <sstream>

#include "device/device.hpp"
#include "sinter/sinter.hpp"
#include "tests/spirv/forms.hpp"
#include "tests/support/files.hpp"
#include "tests/support/process.hpp"
#include "tests/support/result.hpp"
#include "tests/support/spirv.hpp"

namespace sinter::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using Arguments = std::vector<std::string>;

const std::filesystem::path kHere = SINTER_TEST_DIR;

/// The flags that start lines of a help text, without their values.
Arguments flags_in(const std::string& help) {
  Arguments flags;
  std::istringstream lines(help);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("  -")) flags.push_back(line.substr(2, line.find_first_of(" =[,", 2) - 2));
  }
  return flags;
}

class Dropin : public testing::Test {
 protected:
  Finished sinter_opt(Arguments flags) const {
    std::filesystem::remove(output_);
    flags.insert(flags.begin(), {SINTER_OPT, input_, "-o", output_});
    return run_program(flags);
  }

  Words valid_output_of(const Arguments& flags, const std::string& env = "vulkan1.1") const {
    const Finished finished = sinter_opt(flags);
    EXPECT_EQ(finished.status, 0) << finished.err;
    Words words = read_words(output_);
    EXPECT_EQ(validation_error(words, env), "") << disassemble(words);
    return words;
  }

  void expect_refusal(const Arguments& flags, const std::string& message) const {
    const Finished finished = sinter_opt(flags);
    EXPECT_EQ(finished.status, 1);
    EXPECT_THAT(finished.err, HasSubstr(message));
    EXPECT_FALSE(std::filesystem::exists(output_));
  }

  static void compile_hlsl(const std::string& source, const std::string& flag,
                           const std::string& output, const std::string& env = "vulkan1.0") {
    const Finished finished =
        run_program({"glslangValidator", "--target-env", env, "-D", "-e", "main", source, "-o",
                     output, flag, flag == "-DLEGAL" ? "-Os" : "-Od"});
    ASSERT_EQ(finished.status, 0) << finished.out;
    // Debian 12's glslang writes this decoration even in versions of SPIR-V that lack it.
    if (env == "vulkan1.2" &&
        disassemble(read_words(output)).find("BufferBlock") != std::string::npos)
      compile_hlsl(source, flag, output, "vulkan1.1");
  }

  static Words run(const Words& spirv, const Words& buffer) {
    return or_throw(or_throw(device::Device::open()).run_compute(spirv, buffer));
  }

  TempDir dir_;
  const std::string input_ = dir_ / "in.spv";
  const std::string output_ = dir_ / "out.spv";
};

TEST_F(Dropin, StructurizesOnlyOnRequest) {
  const std::string text = read_file(kHere / "../control-flow/invalid/outer-loop-exit.spvasm");
  write_words(input_, assemble(text));
  expect_refusal({"-O"}, "try --structurize");
  valid_output_of({"--structurize"}, kDefaultEnv);
  valid_output_of({"--structurize", "-O"}, kDefaultEnv);
}

TEST_F(Dropin, KeepsEveryHabit) {
  const Finished finished = run_program({kHere / "habits.sh", SINTER_OPT});
  EXPECT_EQ(finished.status, 0) << finished.out << finished.err;
}

TEST_F(Dropin, KnowsEveryFlagOfSpirvOpt) {
  const Arguments theirs = flags_in(run_program({"spirv-opt", "--help"}).out);
  EXPECT_GT(theirs.size(), 70U);
  EXPECT_THAT(flags_in(run_program({SINTER_OPT, "--help"}).out), testing::IsSupersetOf(theirs));
}

TEST_F(Dropin, DocumentsEveryFlag) {
  const std::string page = read_file(kHere / "../../docs/from-spirv-opt.md");
  for (const std::string& flag : flags_in(run_program({SINTER_OPT, "--help"}).out)) {
    EXPECT_TRUE(page.find("`" + flag + "`") != std::string::npos) << flag;
  }
}

TEST_F(Dropin, EachPassFlagGivesValidOutput) {
  const std::string help = run_program({SINTER_OPT, "--help"}).out;
  const std::size_t first = help.find("\nOptimisations");
  Arguments flags = flags_in(help.substr(first, help.find("\nAccepted") - first));
  ASSERT_GT(flags.size(), 40U);
  for (const std::string flag :
       {"--set-spec-const-default-value=0:4", "--modify-maximal-reconvergence=remove",
        "--convert-to-sampled-image=0:9", "--switch-descriptorset=0:1"}) {
    std::ranges::replace(flags, flag.substr(0, flag.find('=')), flag);
  }
  // It needs a name that later flags remove.
  std::erase(flags, "--struct-packing");
  flags.insert(flags.begin(), "--struct-packing=Light:std140");
  write_words(input_, compile_glsl(read_file(kHere / "habits.frag"), "frag", "vulkan1.1"));
  for (const std::string& flag : flags) {
    SCOPED_TRACE(flag);
    valid_output_of({flag, "--validate-after-all"});
  }
  flags.emplace_back("--validate-after-all");
  valid_output_of(flags);
}

TEST_F(Dropin, CopiesALogicalKernelOnlyIfItsMeaningIsToStay) {
  const Words kernel = assemble(
      "OpCapability Addresses\nOpCapability Kernel\nOpCapability Linkage\n"
      "OpMemoryModel Logical OpenCL");
  write_words(input_, kernel);
  const Finished copied = sinter_opt({"-O"});
  EXPECT_EQ(copied.status, 0);
  EXPECT_THAT(copied.err, HasSubstr("copied unchanged"));
  EXPECT_EQ(read_words(output_), kernel);
  expect_refusal({"-O", "--freeze-spec-const"}, "OpenCL");
}

TEST_F(Dropin, ValidatesItsInputByTheRulesGiven) {
  write_words(input_, assemble(read_file(kHere / "misaligned.spvasm"), "vulkan1.1"));
  const std::string env = "--target-env=vulkan1.1";
  expect_refusal({env}, "layout rules");
  expect_refusal({env, "-O", "--relax-block-layout"}, "layout rules");
  expect_refusal({env, "--legalize-hlsl"}, "legalising leaves it invalid");
  for (const char* flag : {"--scalar-block-layout", "--skip-block-layout", "--skip-validation"}) {
    valid_output_of({env, "-O", flag});
  }
}

TEST_F(Dropin, SaysSoIfItCannotValidate) {
  write_words(input_, compile_glsl(read_file(kHere / "habits.frag"), "frag"));
  const std::string alone = dir_ / "sinter-opt";
  std::filesystem::copy_file(SINTER_OPT, alone);
  const Finished finished = run_program({alone, "-O", input_, "-o", output_});
  EXPECT_EQ(finished.status, 0);
  EXPECT_THAT(finished.err, HasSubstr("warning: the input is not validated"));
  EXPECT_EQ(run_program({alone, "-O", "--skip-validation", input_, "-o", output_}).err, "");
}

TEST_F(Dropin, AddsADefaultSwitchOnlyWhereSpirvOptWould) {
  write_words(input_, compile_glsl(read_file(kHere / "early-return.frag"), "frag", "vulkan1.1"));
  const auto has_switch = [&](const Arguments& flags) {
    return (forms_in(valid_output_of(flags)) & kAvoidDefaultSwitch) != 0;
  };
  EXPECT_FALSE(has_switch({"--inline-entry-points-exhaustive", "--ssa-rewrite", "--ccp"}));
  EXPECT_FALSE(has_switch({"-O", "--avoid", "undef,default-switch"}));
  EXPECT_TRUE(has_switch({"-O"}));
  std::filesystem::copy_file(output_, input_, std::filesystem::copy_options::overwrite_existing);
  EXPECT_TRUE(has_switch({"--strip-debug"}));
  EXPECT_FALSE(has_switch({"--avoid=default-switch"}));
  expect_refusal({"--avoid=switch"}, "'switch' is not default-switch");
}

TEST_F(Dropin, KeepsFloatsExactOnRequest) {
  write_words(input_, compile_glsl(R"(#version 450
      layout(binding = 0) buffer Data { float x; };
      void main() { x = x + 0.0; })",
                                   "comp", "vulkan1.1"));
  EXPECT_THAT(disassemble(valid_output_of({"-O"})), Not(HasSubstr("OpFAdd")));
  EXPECT_THAT(disassemble(valid_output_of({"-O", "--exact"})), HasSubstr("OpFAdd"));
}

TEST_F(Dropin, TrimsTheCapabilitiesThatNothingUses) {
  const std::string text = disassemble(compile_glsl(R"(#version 460
      #extension GL_ARB_fragment_shader_interlock : require
      layout(pixel_interlock_ordered) in;
      layout(binding = 0) writeonly uniform image2D image;
      layout(location = 0) in vec4 colour;
      void main() {
        beginInvocationInterlockARB();
        imageStore(image, ivec2(0), interpolateAtCentroid(colour));
        endInvocationInterlockARB();
      })",
                                                    "frag", "vulkan1.2"));
  write_words(input_, assemble(text, "vulkan1.2"));
  const Words plain = valid_output_of({"--compact-ids"}, "vulkan1.2");
  std::string padded =
      "OpCapability MinLod\nOpCapability StorageImageReadWithoutFormat\nOpCapability RayQueryKHR\n"
      "OpCapability FragmentShaderSampleInterlockEXT\n" +
      text;
  padded.insert(padded.find("OpExtension"), "OpExtension \"SPV_KHR_ray_query\"\n");
  write_words(input_, assemble(padded, "vulkan1.2"));
  EXPECT_EQ(disassemble(valid_output_of({"--trim-capabilities"}, "vulkan1.2")), disassemble(plain));
}

TEST_F(Dropin, MarksABuiltInThatMayChangeAsVolatile) {
  for (const auto& [pragma, mark] :
       {std::pair{"", "OpDecorate %gl_SubgroupSize Volatile"},
        std::pair{"#pragma use_vulkan_memory_model", "OpLoad %uint %gl_SubgroupSize Volatile"}}) {
    std::string text = disassemble(compile_glsl(std::string("#version 460\n") + pragma + R"(
        #extension GL_EXT_ray_tracing : require
        #extension GL_KHR_memory_scope_semantics : require
        #extension GL_KHR_shader_subgroup_basic : require
        layout(binding = 0) buffer Data { uint size; };
        void main() { size = gl_SubgroupSize; })",
                                                "rgen", "vulkan1.2"));
    // glslang has marked it already.
    for (const std::string_view own : {"OpDecorate %gl_SubgroupSize Volatile", " Volatile"}) {
      if (const std::size_t at = text.find(own); at != std::string::npos) {
        text.erase(at, text.find('\n', at) - at);
      }
    }
    ASSERT_THAT(text, Not(HasSubstr("Volatile")));
    write_words(input_, assemble(text, "vulkan1.2"));
    EXPECT_THAT(disassemble(valid_output_of({"--spread-volatile-semantics"}, "vulkan1.2")),
                HasSubstr(mark));
  }
}

TEST_F(Dropin, LegalisesHlslToWhatItsLegalTwinDoes) {
  const std::string twin = dir_ / "twin.spv";
  const auto sources = find_files(kHere / "hlsl", ".frag");
  ASSERT_FALSE(sources.empty());
  for (const std::filesystem::path& source : sources) {
    SCOPED_TRACE(source);
    compile_hlsl(source, "-DLEGAL", twin);
    compile_hlsl(source, "-DILLEGAL", input_, "vulkan1.2");
    valid_output_of({"--legalize-hlsl", "--validate-after-all"}, "vulkan1.2");
    compile_hlsl(source, "-DILLEGAL", input_);
    const Words legal = valid_output_of({"--legalize-hlsl", "--validate-after-all"});
    EXPECT_THAT(disassemble(legal), Not(HasSubstr("OpFunctionCall")));
    const Finished verdict =
        run_program({SINTER_PROGRAM, "verify", twin, "--against", output_, "--runs", "8"});
    EXPECT_EQ(verdict.status, 0) << verdict.out << verdict.err;
  }
}

TEST_F(Dropin, SaysWhyHlslHasNoLegalForm) {
  for (const auto& [define, message] : {
           std::pair{"-DCASE=1", "the choice between first and second is made at run time"},
           std::pair{"-DCASE=2", "the variable maps holds resources, and its index is not known"},
           std::pair{"-DCASE=3", "a resource is used but never assigned"},
           std::pair{"-DCASE=4", "depends on a loop that asks to be unrolled"},
       }) {
    compile_hlsl(kHere / "refused.frag", define, input_);
    expect_refusal({"--legalize-hlsl"}, message);
    EXPECT_EQ(sinter_opt({"-O"}).status, 0) << "only a legalisation that was asked for may fail";
  }
}

TEST_F(Dropin, EachLevelRepairsWhatNeedsInliningOrUnrolling) {
  const auto repair = [&] {
    ASSERT_NE(validation_error(read_words(input_), "vulkan1.2"), "");
    for (const char* flag : {"-O", "-Os", "--legalize-hlsl"}) valid_output_of({flag}, "vulkan1.2");
  };
  const auto sources = find_files(kHere / "repaired", ".hlsl");
  ASSERT_FALSE(sources.empty());
  for (const std::filesystem::path& source : sources) {
    SCOPED_TRACE(source);
    compile_hlsl(source, "-DILLEGAL", input_, "vulkan1.2");
    repair();
  }
  write_words(input_,
              compile_glsl(read_file(kHere / "repaired/ray-queries.comp"), "comp", "vulkan1.2"));
  repair();
}

TEST_F(Dropin, LegalisesBuffersAsValues) {
  write_words(input_, assemble(read_file(kHere / "buffers.spvasm"), "vulkan1.1"));
  ASSERT_NE(validation_error(read_words(input_), "vulkan1.1"), "");
  for (const char* flag : {"--legalize-hlsl", "-O"}) {
    const Words legal = valid_output_of({flag, "--validate-after-all"});
    EXPECT_THAT(run(legal, {5, 6, 7}), ElementsAre(5, 11, 21));
    EXPECT_THAT(disassemble(legal), HasSubstr("%triple = OpFunction %uint DontInline"));
  }
}

TEST_F(Dropin, GivesTheMembersOfAStructTheirOwnBindings) {
  write_words(input_, assemble(read_file(kHere / "material.spvasm"), "vulkan1.1"));
  expect_refusal({"--descriptor-scalar-replacement"}, "legalise the shader first");
  const std::string text = disassemble(valid_output_of(
      {"--legalize-hlsl", "--descriptor-array-scalar-replacement", "--switch-descriptorset=0:3"}));
  for (const char* part : {"%materials_0__maps_1_ Binding 11", "%materials_0__filter Binding 12",
                           "%materials_1__maps_1_ Binding 14", "filter DescriptorSet 3"}) {
    EXPECT_THAT(text, HasSubstr(part));
  }
  expect_refusal({"--switch-descriptorset=3"}, "'3' is not FROM:TO");
  expect_refusal({"--convert-to-sampled-image=0:1 x"}, "'x' is not SET:BINDING");
}

TEST_F(Dropin, LegalisesMistypedPointers) {
  std::string text = read_file(kHere / "pointers.spvasm");
  for (const std::string env : {"vulkan1.1", "vulkan1.2"}) {
    // From SPIR-V 1.4, an entry point lists every global.
    if (env == "vulkan1.2") text.erase(text.find("; %data"), 1);
    write_words(input_, assemble(text, env));
    const Words legal = valid_output_of({"--legalize-hlsl", "--validate-after-all"}, env);
    EXPECT_THAT(run(legal, {5, 6, 0}), ElementsAre(7, 5, 3));
  }
}

TEST_F(Dropin, NeverWritesAMistypedPointer) {
  const Words input = assemble(read_file(kHere / "pointers.spvasm"), "vulkan1.1");
  const Result<Words> optimized = optimize(as_bytes(input));
  ASSERT_FALSE(optimized);
  EXPECT_THAT(optimized.error().message, HasSubstr("wrong type or storage class"));
}

TEST(RunPasses, RefusesAnUnknownNameBeforeRunningAny) {
  Result<Module> module = Module::read(as_bytes(compile_glsl("#version 450\nvoid main() {}")));
  ASSERT_TRUE(module);
  const std::string before = module->print();
  const Result<void> done =
      run_passes(*module, std::array<std::string_view, 2>{"strip-debug", "x"});
  ASSERT_FALSE(done);
  EXPECT_EQ(done.error().message, "no pass is named x");
  EXPECT_EQ(module->print(), before);
  EXPECT_EQ(run_passes(*module, std::array<std::string_view, 1>{"inline=1"}).error().message,
            "the pass inline takes no argument");
}

}  // namespace
}  // namespace sinter::test
