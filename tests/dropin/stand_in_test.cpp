// The stand-in for SPIRV-Tools' optimiser library must give what sinter-opt gives, however it is
// called: linked statically into this test, or loaded under SPIRV-Tools' own users.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <spirv-tools/optimizer.hpp>
#include <sstream>

#include "tests/support/files.hpp"
#include "tests/support/process.hpp"
#include "tests/support/spirv.hpp"

namespace sinter::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class StandIn : public testing::Test {
 protected:
  StandIn() {
    optimizer_.SetMessageConsumer([this](spv_message_level_t, const char*, const spv_position_t&,
                                         const char* text) { said_ += text; });
  }

  Words sinter_opt(const Words& module, std::vector<std::string> flags) const {
    write_words(dir_ / "in.spv", module);
    flags.insert(flags.begin(), {SINTER_OPT, dir_ / "in.spv", "-o", dir_ / "expected.spv"});
    const Finished finished = run_program(flags);
    EXPECT_EQ(finished.status, 0) << finished.err;
    return read_words(dir_ / "expected.spv");
  }

  /// In place, as most callers do. Empty on failure.
  Words run(Words module, const spvtools::OptimizerOptions& options = {}) const {
    return optimizer_.Run(module.data(), module.size(), &module, options) ? module : Words();
  }

  const std::filesystem::path here_ = SINTER_TEST_DIR;
  const Words shader_ = compile_glsl(read_file(here_ / "habits.frag"), "frag", "vulkan1.1");
  spvtools::Optimizer optimizer_{SPV_ENV_VULKAN_1_1};
  std::string said_;
  TempDir dir_;
};

TEST_F(StandIn, RunsPassesFlagsAndLevelsInOrder) {
  using Texts = std::unordered_map<std::uint32_t, std::string>;
  using Bits = std::unordered_map<std::uint32_t, Words>;
  optimizer_.RegisterPass(spvtools::CreateSetSpecConstantDefaultValuePass(Texts{{0, "840"}}))
      .RegisterPass(spvtools::CreateSetSpecConstantDefaultValuePass(Bits{{1, {0x40200000}}}));
  ASSERT_TRUE(optimizer_.RegisterPassesFromFlags({"--freeze-spec-const", "--avoid=undef"}));
  optimizer_.RegisterSizePasses().RegisterPass(spvtools::CreateStripDebugInfoPass());
  EXPECT_EQ(run(shader_),
            sinter_opt(shader_, {"--set-spec-const-default-value=0:840 1:2.5",
                                 "--freeze-spec-const", "--avoid=undef", "-Os", "--strip-debug"}));
  EXPECT_STREQ(optimizer_.GetPassNames().back(), "strip-debug");
  EXPECT_EQ(said_, "");
}

TEST_F(StandIn, ReadsEachOption) {
  optimizer_.RegisterPerformancePasses();
  EXPECT_EQ(run(shader_), sinter_opt(shader_, {"-O"}));
  spvtools::OptimizerOptions options;
  options.set_preserve_bindings(true);
  EXPECT_EQ(run(shader_, options), sinter_opt(shader_, {"-O", "--preserve-bindings"}));
  options.set_preserve_bindings(false);
  options.set_preserve_spec_constants(true);
  EXPECT_EQ(run(shader_, options), sinter_opt(shader_, {"-O", "--preserve-spec-constants"}));
  options.set_max_id_bound(20);
  EXPECT_EQ(run(shader_, options), Words());
  EXPECT_THAT(said_, HasSubstr("--max-id-bound=20"));
}

TEST_F(StandIn, PreservesTheInterfaceForOnePass) {
  optimizer_.RegisterPass(spvtools::CreateAggressiveDCEPass(/*preserve_interface=*/true));
  EXPECT_THAT(disassemble(run(shader_)), HasSubstr("%unused_in"));
  optimizer_.RegisterPass(spvtools::CreateAggressiveDCEPass());
  EXPECT_THAT(disassemble(run(shader_)), Not(HasSubstr("%unused_in")));
}

TEST_F(StandIn, ValidatesByTheCallersRules) {
  const Words module = assemble(read_file(here_ / "misaligned.spvasm"), "vulkan1.1");
  optimizer_.RegisterPerformancePasses();
  Words output = {7};
  EXPECT_FALSE(optimizer_.Run(module.data(), module.size(), &output));
  EXPECT_THAT(said_, HasSubstr("layout rules"));
  EXPECT_EQ(output, Words{7});
  spvtools::ValidatorOptions rules;
  EXPECT_TRUE(
      optimizer_.Run(module.data(), module.size(), &output, rules, /*skip_validation=*/true));
  rules.SetScalarBlockLayout(true);
  EXPECT_TRUE(optimizer_.Run(module.data(), module.size(), &output, rules, false));
}

TEST_F(StandIn, NamesWhatItLacks) {
  EXPECT_FALSE(optimizer_.RegisterPassFromFlag("--no-such-pass"));
  EXPECT_THAT(said_, HasSubstr("unknown flag --no-such-pass"));
  optimizer_.RegisterPass(spvtools::CreateLoopUnswitchPass());
  EXPECT_EQ(run(shader_), shader_);
  EXPECT_THAT(said_, HasSubstr("no pass like --loop-unswitch"));
}

TEST_F(StandIn, HasEveryFactoryOfTheInstalledHeader) {
  using namespace spvtools;
  const std::initializer_list<Optimizer::PassToken (*)()> factories = {SINTER_FACTORIES};
  ASSERT_GT(factories.size(), 50U);
  std::size_t ran = 0;
  for (const auto create : factories) {
    Optimizer optimizer(SPV_ENV_VULKAN_1_1);
    optimizer.SetMessageConsumer(optimizer_.consumer());
    said_.clear();
    Words output;
    const bool is_done =
        optimizer.RegisterPass(create()).Run(shader_.data(), shader_.size(), &output);
    EXPECT_TRUE(is_done ? validation_error(output).empty() : said_.ends_with("is not implemented"))
        << said_;
    ran += is_done ? 1 : 0;
  }
  EXPECT_GT(ran, 45U);
}

TEST_F(StandIn, PrintsWhereItIsTold) {
  std::ostringstream ir;
  std::ostringstream times;
  optimizer_.SetPrintAll(&ir).SetTimeReport(&times).SetValidateAfterAll(true).RegisterSizePasses();
  ASSERT_NE(run(shader_), Words());
  EXPECT_THAT(ir.str(), HasSubstr("// after simplify"));
  EXPECT_THAT(times.str(), HasSubstr(" ms\n"));
}

#if SINTER_HAS_C_API
TEST_F(StandIn, HasTheFunctionsForC) {
  spv_optimizer_t* const optimizer = spvOptimizerCreate(SPV_ENV_VULKAN_1_1);
  spvOptimizerRegisterPerformancePasses(optimizer);
  EXPECT_TRUE(spvOptimizerRegisterPassFromFlag(optimizer, "--strip-debug"));
  spv_binary output = nullptr;
  ASSERT_EQ(spvOptimizerRun(optimizer, shader_.data(), shader_.size(), &output,
                            spvtools::OptimizerOptions()),
            SPV_SUCCESS);
  EXPECT_EQ(Words(output->code, output->code + output->wordCount),
            sinter_opt(shader_, {"-O", "--strip-debug"}));
  spvBinaryDestroy(output);
  EXPECT_NE(spvOptimizerRun(optimizer, shader_.data(), 7, &output, nullptr), SPV_SUCCESS);
  spvOptimizerDestroy(optimizer);
}
#endif

// Debian's programs hold their own copy of the library, and no program takes a sanitised one.
#if defined(SINTER_THEIR_PROGRAMS) && !defined(__SANITIZE_ADDRESS__) && \
    !defined(__SANITIZE_THREAD__)
TEST_F(StandIn, WorksUnderUnchangedPrograms) {
  const auto output_of = [&](const std::string& program, std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(),
                     {"env", "LD_PRELOAD=" SINTER_STAND_IN, SINTER_THEIR_PROGRAMS + program});
    arguments.insert(arguments.end(), {"-o", dir_ / "out.spv"});
    const Finished finished = run_program(arguments);
    EXPECT_EQ(finished.status, 0) << finished.out << finished.err;
    return read_words(dir_ / "out.spv");
  };
  const std::string glsl = here_ / "habits.frag";
  const Words plain = output_of("glslang", {"-V", glsl});
  EXPECT_EQ(output_of("glslang", {"-V", "-Os", glsl}), sinter_opt(plain, {"-Os"}));
  const Words expected = sinter_opt(plain, {"-O", "--preserve-bindings"});
  EXPECT_EQ(output_of("spirv-opt", {"-O", "--preserve-bindings", dir_ / "in.spv"}), expected);

  const std::string hlsl = here_ / "hlsl/struct.frag";
  const Words raw = output_of("glslang", {"-V", "-D", "-e", "main", "-Od", hlsl});
  EXPECT_EQ(output_of("glslang", {"-V", "-D", "-e", "main", hlsl}),
            sinter_opt(raw, {"--legalize-hlsl"}));
}
#endif

}  // namespace
}  // namespace sinter::test
