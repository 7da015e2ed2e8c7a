// Where input comes from, where output goes, and what happens when either is bad.
#include <unistd.h>

#include "tests/cli/fixture.hpp"

namespace sinter::test {
namespace {

using Files = Cli;

TEST_F(Files, StandardStreamsCarryTheSameBytesAsFiles) {
  succeeds("sinter opt a.spv -o out.spv");
  EXPECT_EQ(succeeds("cat a.spv | sinter opt - -o -"), read("out.spv"));
  EXPECT_EQ(succeeds("sinter opt - -o /dev/stdout < a.spv | cat"), read("out.spv"));
  succeeds("printf head > log; sinter opt a.spv -o /dev/stdout >> log");
  EXPECT_EQ(read("log"), "head" + read("out.spv"));
}

TEST_F(Files, AModuleMayBeItsOwnOutput) {
  const std::string expected = optimized();
  succeeds("sinter opt a.spv -o a.spv");
  EXPECT_EQ(read("a.spv"), expected);
}

TEST_F(Files, SourceTextIsNeverOverwritten) {
  fails("sinter opt a.comp -o ./a.comp", "a.comp: the output would overwrite");
  fails("cp a.comp b.comp; sinter opt -o *.comp", "a.comp: the output would overwrite");
  fails("sinter opt a.spv -o b.spv --report a.comp", "a.comp: --report would overwrite");
  fails("cp a.comp a.txt; sinter opt a.txt --stage comp -o a.txt", "the output would overwrite");
  write("state.json", "{}");
  for (const std::string rest : {"-o state.json", "-o b.spv --report ./state.json"}) {
    fails("sinter opt a.spv --state state.json " + rest, "would overwrite this source text");
  }
  EXPECT_EQ(read("a.comp"), kShader);
  EXPECT_EQ(read("a.txt"), kShader);
  EXPECT_EQ(read("state.json"), "{}");
  succeeds("sinter opt a.comp -o built.comp; sinter opt a.comp -o built.comp");
}

TEST_F(Files, NoFileThatTheRunReadIsOverwritten) {
  write("b.comp", "#version 450\n#include \"table\"\n#include \"a.comp.spv\"\nvoid main() {}\n");
  write("broken.comp", "#version 450\n#include \"table\"\nvoid main() { nothing(); }\n");
  write("table", "const int kSize = 3;\n");
  write("a.comp.spv", "");
  fails("sinter opt b.comp -o table", "table: the output would overwrite");
  fails("sinter opt b.comp --emit c-header -o table", "table: the output would overwrite");
  fails("ln -s table alias; sinter opt b.comp -o alias", "alias: the output would overwrite");
  fails("sinter opt broken.comp -o b.spv --report table", "table: --report would overwrite");
  // The first job would be done before the second began.
  fails("sinter opt -j 1 a.comp b.comp -o .", "a.comp.spv: the output would overwrite");
  write("v.vert", "#version 450\n#include \"v.vert.spv\"\nvoid main() {}\n");
  write("v.vert.spv", "const int kSize = 3;\n");
  fails("sinter link v.vert -o .", "v.vert.spv: the output would overwrite");
  write("plain", "#define ONE 1\nvoid main() {}\n");
  fails("sinter opt - --stage comp -o plain < plain", "plain: the output would overwrite");
  EXPECT_EQ(read("table") + read("a.comp.spv"), read("v.vert.spv"));
}

TEST_F(Files, SourceIsKnownByItsNameOrItsFirstLine) {
  using namespace std::string_literals;
  for (const auto& [name, text] : std::vector<std::pair<std::string, std::string>>{
           {"b.fs", "void main() {}"},
           {"B.HLSL", "float4 main() : SV_Target { return 0; }"},
           {"b.txt", "\xEF\xBB\xBF// A note\r\n/* and\r\n a licence */\r\n # version 450\r\n"},
           {"wide", "\xFF\xFE#\0v\0e\0r\0s\0i\0o\0n\0"s},
           {"b.spv", "; SPIR-V\n"}}) {
    write(name, text);
    fails("sinter opt --stage comp -o " + name + " a.comp", name + ": the output would overwrite");
    fails("sinter-opt -O a.spv -o " + name, name + ": the output would overwrite");
    EXPECT_EQ(read(name), text);
  }
  write("old.h", "// From another tool\n#pragma once\nconst uint32_t kCode[] = {0};\n");
  succeeds("for to in old.h new.fs new.fs; do sinter opt a.comp --emit c-header -o $to; done");
  EXPECT_THAT(read("old.h"), HasSubstr("old_spv"));
}

TEST_F(Files, InputWithoutATellingNameIsKnownByItsStart) {
  succeeds("sinter print a.spv | tee a.sir | sinter opt - -o b.spv; sinter opt a.sir -o c.spv");
  EXPECT_EQ(read("b.spv"), read("c.spv"));
  fails("sinter print - <a.comp", "if it is GLSL, use --stage");
}

TEST_F(Files, AFolderIsCreatedAndKeepsTheNames) {
  succeeds("cp a.spv 'é [1].bin'; sinter opt a.spv a.comp 'é [1].bin' -o new/deep/");
  EXPECT_EQ(succeeds("LC_ALL=C ls -A new/deep"), "a.comp.spv\na.spv\né [1].bin\n");
  EXPECT_EQ(read("new/deep/é [1].bin"), optimized());
}

TEST_F(Files, ClashingOutputsAreRefusedBeforeAnythingIsWritten) {
  fails("cp a.spv a.comp.spv; sinter opt a.spv a.comp a.comp.spv -o out/",
        "a.comp and a.comp.spv would both be written to out/a.comp.spv");
  fails("sinter opt a.spv a.comp -o out", "several inputs need a folder");
  fails("sinter opt - -o out/", "stdin has no name");
  EXPECT_FALSE(exists("out"));
}

TEST_F(Files, OutputAndMessagesDoNotDependOnTheThreadCount) {
  succeeds("for i in $(seq 12); do cp a.spv $i.spv; cp a.comp $i.comp; done");
  const Finished one = shell("sinter opt --stats -j1 *.spv *.comp -o one/");
  const Finished many = shell("sinter opt --stats -j 8 *.spv *.comp -o many/");
  EXPECT_THAT(one.err, HasSubstr("total: "));
  EXPECT_EQ(one.err, many.err);
  EXPECT_EQ(succeeds("diff -r one many; ls -A many | wc -l"), "26\n");
}

TEST_F(Files, ATerminalShowsProgress) {
  EXPECT_THAT(succeeds("script -qec 'sinter opt a.spv a.comp -o out/' /dev/null"),
              testing::AllOf(HasSubstr("] 1/2"), testing::EndsWith("\r\x1b[K")));
}

TEST_F(Files, LinksAndPermissionsSurvive) {
  succeeds(
      "mkdir d; echo old > d/real; chmod 660 d/real; ln -s real d/link; ln -s new d/dangling;"
      "umask 027; sinter opt a.spv -o d/link; sinter opt a.spv -o d/dangling");
  EXPECT_EQ(succeeds("cd d; ls -A | xargs stat -c '%n %A'"),
            "dangling lrwxrwxrwx\nlink lrwxrwxrwx\nnew -rw-r-----\nreal -rw-rw----\n");
  EXPECT_EQ(read("d/real"), optimized());
  EXPECT_EQ(read("d/new"), optimized());
}

TEST_F(Files, APipeIsWrittenAndNotReplaced) {
  EXPECT_EQ(succeeds("mkfifo p; timeout 20 cat p & sinter opt a.spv -o p; wait; test -p p"),
            optimized());
}

TEST_F(Files, AFailedWriteLeavesTheOldFileAndNothingElse) {
  write("d/out.spv", "old");
  // The pipe keeps the limit away from the message.
  fails("(ulimit -f 0; sinter opt a.spv -o d/out.spv) 2>&1 | cat >&2",
        "cannot write d/out.spv: File too large");
  EXPECT_EQ(succeeds("ls -A d; cat d/*"), "out.spv\nold");
  fails("sinter opt a.spv -o missing/out.spv", "cannot write missing/out.spv: No such file");
  fails("ln -s loop loop; sinter opt a.spv -o loop", "cannot write loop: Too many levels");
  fails("sinter opt a.spv -o a.comp/", "cannot create a.comp/");
  fails("sinter print a.spv > /dev/full", "No space left");
}

TEST_F(Files, AReadOnlyOutputIsRespected) {
  if (geteuid() == 0) GTEST_SKIP() << "root may write anything";
  fails("echo old > out; chmod 444 out; sinter opt a.spv -o out", "Permission denied");
  EXPECT_EQ(read("out"), "old\n");
}

TEST_F(Files, BadInputIsNamedAndHarmsNothing) {
  const std::string good = read("a.spv");
  Words huge_bound = read_words(dir_ / "a.spv");
  huge_bound[3] = 0xffffffff;
  Words small_bound = huge_bound;
  small_bound[3] = 2;
  write_words(dir_ / "huge-bound", huge_bound);
  write_words(dir_ / "small-bound", small_bound);
  write("empty", "");
  write("text", "This is not a shader at all.");
  write("cut-in-a-word", good.substr(0, good.size() - 1));
  write("cut-in-a-function", good.substr(0, good.size() - 8));
  write("bad.sir", "This is not IR.");
  succeeds("mkdir folder; truncate -s 65M large; echo old > out.spv");

  for (const std::string name : {"missing", "folder", "empty", "text", "large", "cut-in-a-word",
                                 "cut-in-a-function", "huge-bound", "small-bound", "bad.sir"}) {
    fails("sinter opt " + name + " -o out.spv", "sinter: error: " + name + ":");
    fails("sinter print " + name, "sinter: error: " + name + ":");
  }
  fails("sinter opt - -o out.spv < /dev/zero", "<stdin>: larger than the limit of 64 MiB");
  fails("sinter opt $'two\\nlines' -o out.spv", "two\\x0alines: No such file");
  EXPECT_EQ(read("out.spv"), "old\n");
}

TEST_F(Files, TheRestOfABatchStillRuns) {
  fails("touch empty.spv; sinter opt -j1 empty.spv a.spv -o out/", "empty.spv: the file is empty");
  EXPECT_EQ(succeeds("ls -A out"), "a.spv\n");
}

TEST_F(Files, AnUnsupportedModuleIsCopiedUnlessStrict) {
  write_words(dir_ / "mixed.spv", assemble("OpCapability Addresses\nOpCapability Shader\n"
                                           "OpMemoryModel Physical64 GLSL450"));
  Words future = read_words(dir_ / "a.spv");
  constexpr std::uint32_t kUnknownOpcode = 65000;
  future.insert(future.end() - 1, 1 << 16 | kUnknownOpcode);
  write_words(dir_ / "future.spv", future);

  for (const auto& [name, cause] :
       {std::pair<std::string, std::string>{"mixed.spv", "physical addressing"},
        {"future.spv", "65000"}}) {
    const Finished run = shell("sinter opt " + name + " -o -");
    EXPECT_EQ(run.status, 0);
    EXPECT_EQ(run.out, read(name));
    EXPECT_THAT(run.err, testing::AllOf(HasSubstr("warning: " + name), HasSubstr(cause)));
    fails("sinter opt --strict " + name + " -o out.spv", cause);
    EXPECT_FALSE(exists("out.spv"));
  }
}

TEST_F(Files, PrintedTextIsInputToo) {
  succeeds("sinter print a.spv > a.sir; sinter opt a.sir -o out/");
  EXPECT_THAT(assembly("out/a.sir.spv"), HasSubstr("%uint_6"));
  EXPECT_EQ(succeeds("sinter print a.sir"), read("a.sir"));
}

}  // namespace
}  // namespace sinter::test
