// --emit and --depfile.
#include <cctype>

#include "tests/cli/fixture.hpp"

namespace sinter::test {
namespace {

class Output : public Cli {
 protected:
  Output() {
    write("a.vert", "#version 450\nvoid main() { gl_Position = vec4(1); }\n");
    write("a.frag", R"(#version 450
#include "outer.glsl"
layout(binding = 0) uniform U { vec4 a; };
layout(location = 0) out vec4 colour;
void main() { colour = gl_FragCoord * sin(exp(a) + ONE); }
)");
    write("outer.glsl", "#include <in $x #1:é.glsl>\n");
    write("my lib/in $x #1:é.glsl", "#define ONE 1.0\n");
  }

  /// The bytes that a C program finds in the array.
  std::string embedded(const std::string& header, const std::string& array) const {
    write("main.c", "#include <stdio.h>\n#include \"" + header + "\"\n#include \"" + header +
                        "\"\nint main(void) { return !fwrite(" + array + ", sizeof " + array +
                        ", 1, stdout); }\n");
    return succeeds("cc -std=c99 -Wall -Wextra -pedantic main.c -o main; ./main");
  }
};

TEST_F(Output, AHeaderHoldsTheSameWords) {
  succeeds("sinter opt a.comp a.spv --emit c-header -o out/");
  EXPECT_EQ(embedded("out/a.spv.h", "a_spv"), optimized());
  EXPECT_EQ(embedded("out/a.comp.spv.h", "a_comp_spv"), succeeds("sinter opt a.comp -o -"));
}

TEST_F(Output, AnyFileNameGivesAnIdentifier) {
  succeeds("for name in int.h '2 é;.h'; do sinter opt a.spv --emit c-header -o \"$name\"; done");
  EXPECT_EQ(embedded("int.h", "int_spv"), optimized());
  EXPECT_EQ(embedded("2 é;.h", "shader_2_xc3xa9__spv"), optimized());
  EXPECT_THAT(succeeds("sinter opt a.spv --emit c-header -o -"), HasSubstr(" shader_spv[]"));
}

TEST_F(Output, LinkedStagesAndTheirPreambleAreEmbedded) {
  const std::string link = "sinter link a.vert a.frag -I 'my lib' --preamble 0:9 ";
  succeeds(link + "-o plain; " + link + "--emit c-header -o out");
  EXPECT_EQ(embedded("out/a.frag.spv.h", "a_frag_spv"), read("plain/a.frag.spv"));
  EXPECT_EQ(embedded("out/a.preamble.spv.h", "a_preamble_spv"), read("plain/a.preamble.spv"));
}

TEST_F(Output, EachOutputOfABatchHasItsOwnRule) {
  succeeds("sinter opt a.vert a.frag -I 'my lib' --depfile a.d -o out/");
  EXPECT_EQ(read("a.d"), R"(out/a.vert.spv: \
  a.vert
out/a.frag.spv: \
  a.frag \
  my\ lib/in\ $$x\ \#1\:é.glsl \
  outer.glsl
my\ lib/in\ $$x\ \#1\:é.glsl:
outer.glsl:
)");
}

TEST_F(Output, MakeAndNinjaReadTheDepfile) {
  const std::string command = "sinter opt a.frag -I 'my lib' --depfile a.d -o a.out; echo >>runs\n";
  write("Makefile", "a.out:\n\t" + command + "-include a.d\n");
  write("build.ninja", "rule opt\n command = " + command + " depfile = a.d\nbuild a.out: opt\n");
  for (const std::string tool : {"make", "ninja"}) {
    const auto runs_after = [&](const std::string& change) {
      return succeeds("sleep 0.05; " + change + "; : >runs; MAKEFLAGS= " + tool +
                      " >/dev/null; wc -l <runs");
    };
    EXPECT_EQ(runs_after("rm -f a.out"), "1\n") << tool;
    EXPECT_EQ(runs_after("true"), "0\n") << tool;
    EXPECT_EQ(runs_after("touch my*/*"), "1\n") << tool;
  }
  succeeds("echo '#define ONE 1.0' >outer.glsl; rm -r my*; MAKEFLAGS= make");
}

TEST_F(Output, ANameIsSpelledForMakeAndNinjaOrRefused) {
  std::vector<std::string> names = {"~x",  "x(y)", "x[y]", "x\\#y", "x\\ y", "x\\:y",   "x\\$y",
                                    "x\\", "x:",   "x ",   "x\ty",  "x\ny",  "(x86) y", "é"};
  for (char letter = ' '; letter <= '~'; ++letter) {
    if (std::isalnum(letter) == 0 && letter != '/')
      names.push_back(std::string("x") + letter + "y");
  }
  write("Makefile", "a.out:\n\ttouch a.out\n-include a.d\n");
  write("build.ninja", "rule touch\n command = touch a.out\n depfile = a.d\nbuild a.out: touch\n");
  succeeds("touch xy a.d; echo 'a.out:' >a.d; ninja; sleep 0.05");
  std::string spelled;
  for (const std::string& name : names) {
    write("name", name);
    const std::string start = "IFS= read -rd '' name <name || true; export MAKEFLAGS=;";
    const Finished run =
        shell(start + "cp a.spv \"./$name\"; sinter opt --depfile a.d -o b.out \"$name\"");
    if (run.status != 0) {
      EXPECT_THAT(run.err, HasSubstr("a depfile cannot list")) << name;
      continue;
    }
    spelled += name + " ";
    // Whether each tool finds work to do, first with an old input and then with a new one.
    EXPECT_EQ(
        succeeds(start +
                 "sed -i s/b.out/a.out/ a.d; for when in -1hour now; do touch -d $when \"./$name\";"
                 "make -q && echo -n idle || echo -n $?; ninja -n | grep -c touch || true; done"),
        "idle0\n11\n")
        << name;
  }
  EXPECT_EQ(spelled,
            "x\\ y (x86) y é x y x!y x#y x$y x%y x(y x)y x+y x,y x-y x.y x:y x@y x[y x\\y x]y "
            "x_y x{y x}y x~y ");
  fails("sinter opt a.spv --depfile a.d -o 50%.spv", "a depfile cannot list 50%.spv");
}

TEST_F(Output, TheStagesOfALinkShareOneRule) {
  write("outer.glsl", "#define ONE 1.0\n");
  write("state.json", "{}");
  succeeds("sinter link a.vert a.frag --layout all --state state.json --depfile a.d -o out");
  EXPECT_EQ(read("a.d"), R"(out/a.vert.spv out/a.frag.spv: \
  a.frag \
  a.vert \
  outer.glsl \
  state.json
outer.glsl:
)");
}

TEST_F(Output, NeitherStdinNorTheOutputIsADependency) {
  succeeds("sinter opt a.spv --depfile a.d -o a.spv; sinter opt - --depfile b.d -o b.spv <a.spv");
  EXPECT_EQ(read("a.d") + read("b.d"), "a.spv:\nb.spv:\n");
}

TEST_F(Output, NoSourceIsLost) {
  const std::string before = read("a.spv") + read("outer.glsl");
  fails("sinter opt a.spv --emit c-header -o ./a.spv", "would overwrite a.spv");
  fails("sinter opt a.spv --depfile ./a.spv -o b.spv", "--depfile would overwrite");
  fails("sinter opt a.spv --depfile b.spv -o b.spv", "--depfile would overwrite");
  fails("sinter opt a.frag -I my* --depfile outer.glsl -o b.spv", "outer.glsl: --depfile would");
  write("b.comp", "#version 450\n#include \"b.h\"\n");
  write("b.h", "void main() {}\n");
  fails("sinter opt b.comp --depfile b.h -o b.spv", "b.h: --depfile would overwrite");
  EXPECT_EQ(read("a.spv") + read("outer.glsl"), before);
}

TEST_F(Output, AFileThatCannotBeWrittenBesideTheShadersLeavesThemAlone) {
  const std::string before = read("a.spv");
  for (const std::string flag : {" --report ", " --depfile "}) {
    fails("sinter opt a.spv -o a.spv" + flag + "missing/x", "cannot write missing/x: No such file");
    fails("sinter opt a.spv -o a.spv" + flag + ".", "cannot write .: Is a directory");
    fails("sinter link a.vert a.frag -I my* -o out" + flag + "a.spv/x", "Not a directory");
  }
  fails("sinter opt a.spv -o a.spv --report x --depfile ./x", "name one file");
  fails("sinter opt a.spv -o - --report -", "cannot both be stdout");
  EXPECT_EQ(read("a.spv"), before);
  EXPECT_FALSE(exists("out/a.vert.spv"));
  succeeds("sinter opt a.spv -o new/ --report new/a.html --depfile /dev/null; test -s new/a.html");
}

TEST_F(Output, AFailureWritesNoDepfile) {
  fails("sinter opt a.spv --depfile a.d -o -", "--depfile needs an output with a name");
  fails("sinter opt a.spv --depfile a.d -o $'a\\nb'", "line break");
  fails("sinter opt a.frag --depfile a.d -o b.spv", "file not found");
  EXPECT_FALSE(exists("a.d"));
}

}  // namespace
}  // namespace sinter::test
