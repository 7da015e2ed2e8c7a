#include "sinter/sinter.hpp"
#include "tests/cli/fixture.hpp"

namespace sinter::test {
namespace {

class Flags : public Cli {
 protected:
  std::string assembly_with(const std::string& flags) const {
    succeeds("sinter opt " + flags + " a.spv -o out.spv");
    return assembly("out.spv");
  }
};

TEST_F(Flags, Levels) {
  EXPECT_THAT(assembly_with("-O0"), HasSubstr("OpFunctionCall"));
  EXPECT_THAT(assembly_with("-O"), Not(HasSubstr("OpFunctionCall")));
  EXPECT_EQ(assembly_with(""), assembly_with("-O"));
  EXPECT_EQ(assembly_with("-O0 -O"), assembly_with("-O"));

  const auto small = optimize(as_bytes(read_words(dir_ / "a.spv")), {.level = Level::Size});
  ASSERT_TRUE(small);
  EXPECT_EQ(assembly_with("-Os"), disassemble(*small));
}

TEST_F(Flags, NamesAndBindingsStayUnlessAskedOtherwise) {
  EXPECT_THAT(assembly_with(""), HasSubstr("OpDecorate %never_sampled Binding 7"));
  EXPECT_THAT(assembly_with("--strip-debug"),
              testing::AllOf(Not(HasSubstr("OpName")), HasSubstr("Binding 7")));
  EXPECT_THAT(assembly_with("--prune-unused"),
              testing::AllOf(HasSubstr("OpName"), Not(HasSubstr("Binding 7"))));
}

TEST_F(Flags, SpecialisationConstantsAreFrozenByIdOrName) {
  write("s.frag", R"(#version 450
layout(constant_id = 1) const float GAIN = 1.0;
layout(constant_id = 2) const int COUNT = 1;
layout(constant_id = 3) const uint MASK = 1u;
layout(constant_id = 4) const bool ON = false;
layout(location = 0) out float gain;
layout(location = 1) out int count;
layout(location = 2) out uint mask;
void main() { gain = GAIN; count = COUNT; if (ON) mask = MASK; })");
  succeeds("sinter opt s.frag --spec GAIN=2.5f --spec 2=-7 --spec=ON=true -o out.spv");
  EXPECT_THAT(assembly("out.spv"),
              testing::AllOf(HasSubstr("OpConstant %float 2.5"), HasSubstr("OpConstant %int -7"),
                             HasSubstr("OpStore %mask %MASK"), HasSubstr("SpecId 3")));
  succeeds("sinter opt s.frag --spec MASK=0xFFu --spec 4=1 --freeze-spec -o out.spv");
  EXPECT_THAT(assembly("out.spv"), testing::AllOf(HasSubstr("%uint 255"), Not(HasSubstr("Spec"))));

  fails("sinter opt s.frag --spec GAIN -o out.spv", "GAIN is not ID=VALUE");
  fails("sinter opt s.frag --spec GAIN=2,5 -o out.spv", "is not a number");
  fails("sinter opt s.frag --spec COUNT=0.5 -o out.spv", "s.frag: the value does not fit");
  fails("sinter opt s.frag --spec 9=1 -o out.spv", "no specialisation constant 9");
  succeeds("sinter opt s.frag --spec 9=1 --spec COUNT=6 --ignore-missing -o out.spv");
  EXPECT_THAT(assembly("out.spv"), HasSubstr("OpConstant %int 6"));
}

TEST_F(Flags, ExactKeepsFloatsAndDiscardResolvesKill) {
  write("d.frag", R"(#version 450
layout(location = 0) in float x;
layout(location = 0) out float y;
void main() { if (x < 0.0) discard; y = x * 3.0 * 5.0; })");
  succeeds("sinter opt d.frag -o out.spv");
  EXPECT_THAT(assembly("out.spv"), testing::AllOf(HasSubstr("OpKill"), HasSubstr("%float 15")));
  succeeds("sinter opt d.frag --exact --discard=demote -o out.spv");
  EXPECT_THAT(assembly("out.spv"), testing::AllOf(HasSubstr("OpDemote"), HasSubstr("%float 5")));
  succeeds("sinter opt d.frag --discard terminate -o out.spv");
  EXPECT_THAT(assembly("out.spv"), HasSubstr("OpTerminateInvocation"));
  fails("sinter opt d.frag --discard=never -o out.spv", "never");
}

TEST_F(Flags, PassesCanBeDisabledAndVerified) {
  EXPECT_THAT(assembly_with("--disable inline"), HasSubstr("OpFunctionCall"));
  EXPECT_EQ(assembly_with("--verify-each"), assembly_with(""));
}

TEST_F(Flags, ReportsGoToStderrOnly) {
  const Finished run = shell("sinter opt --stats --time-passes --print-after inline a.spv -o -");
  EXPECT_EQ(run.out, optimized());
  EXPECT_THAT(run.err, HasSubstr("a.spv: " + std::to_string(read("a.spv").size()) + " -> " +
                                 std::to_string(run.out.size()) + " bytes"));
  EXPECT_THAT(run.err, HasSubstr("a.spv after inline\n"));
  EXPECT_THAT(run.err, HasSubstr("never_sampled"));
  for (const std::string step : {"read", "inline", "write"}) {
    EXPECT_THAT(run.err, testing::ContainsRegex("\n" + step + " +[0-9]+ +[0-9.]+ +[0-9.]+%\n"));
  }
}

TEST_F(Flags, RuleCountsAreSummedOverTheInputs) {
  for (const std::string name : {"b.comp", "c.comp"}) {
    write(name,
          "#version 450\nlayout(binding = 0) buffer B { uint x; };\nvoid main() { x *= 1u; }");
  }
  EXPECT_THAT(shell("sinter opt --count-rules b.comp c.comp -o out/").err,
              testing::ContainsRegex("\nmultiply-by-one +2\n"));
}

TEST_F(Flags, MistakesAreNamed) {
  fails("sinter", "no command");
  fails("sinter optimise", "optimise");
  fails("sinter opt a.spv", "-o is required");
  fails("sinter opt a.spv -o ''", "-o needs a name");
  for (const std::string mistake :
       {"-O3", "-j0", "--fast", "--disable x", "--print-after x", "--stage x", "--target-env x"}) {
    fails("sinter opt a.spv -o out/ " + mistake, mistake.substr(0, mistake.find_first_of(" 03")));
  }
  EXPECT_FALSE(exists("out"));
}

TEST_F(Flags, AMistypedWordGetsASuggestion) {
  fails("sinter opt a.spv -o - --disable unrol", "unrol is unknown; did you mean unroll?\n");
  fails("sinter opt a.comp -o - --stage compute", "did you mean comp?\n");
  fails("sinter opt a.spv -o - --emit text", "text is not one of spirv, c-header");
  fails("sinter optimize a.spv -o b.spv", "unknown command optimize; did you mean opt?");
  fails("sinter lnik", "did you mean link?");
  fails("sinter --verison", "did you mean --version?");
  fails("sinter opt a.spv --strip-debg", "option --strip-debg; did you mean --strip-debug?");
  fails("sinter opt a.spv -o b.spv -exact", "did you mean --exact?");
  fails("sinter link a.spv -o out --layuot=all", "option --layuot; did you mean --layout?");
  fails("sinter opt a.spv -o b.spv --fast", "unknown option --fast (see --help)");
}

TEST_F(Flags, EveryHelpHasExamples) {
  for (const std::string command : {"", "opt", "link", "info", "print", "verify", "stats"}) {
    EXPECT_THAT(succeeds("sinter " + command + " --help"),
                HasSubstr("Examples:\n  sinter " + command));
  }
}

TEST_F(Flags, HelpAndVersion) {
  EXPECT_EQ(succeeds("sinter --version"), "sinter " + std::string(version()) + "\n");
  const std::string help = succeeds("sinter opt --help");
  for (const std::string_view pass : pass_names()) EXPECT_THAT(help, HasSubstr(std::string(pass)));
}

TEST_F(Flags, TheExampleShrinks) {
  const std::string command =
      "sinter opt '" SINTER_TEST_DIR "/../../examples/lighting.frag' --strict";
  succeeds(command + " -O0 -o before.spv; " + command + " -o after.spv");
  EXPECT_THAT(assembly("after.spv"), Not(HasSubstr("OpFunctionCall")));
  EXPECT_LT(read("after.spv").size(), read("before.spv").size());
}

TEST_F(Cli, StructurizesOnlyOnRequest) {
  const std::string source = SINTER_TEST_DIR "/../control-flow/invalid/outer-loop-exit.spvasm";
  write_words(dir_ / "gotos.spv", assemble(read_file(source)));
  fails("sinter opt gotos.spv -o b.spv", "try --structurize");
  succeeds("sinter opt --structurize -Os gotos.spv -o b.spv; sinter info --structurize gotos.spv");
  EXPECT_THAT(assembly("b.spv"), HasSubstr("OpEntryPoint"));
}

}  // namespace
}  // namespace sinter::test
