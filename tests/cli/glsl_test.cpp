#include "tests/cli/fixture.hpp"

namespace sinter::test {
namespace {

using Glsl = Cli;

TEST_F(Glsl, TheStageComesFromTheNameOrTheOption) {
  succeeds(
      "printf '#version 450\\nvoid main() {}' | tee s.vert s.frag.glsl > s.glsl;"
      "sinter opt s.vert s.frag.glsl -o out/; sinter opt --stage comp s.vert -o forced.spv;"
      "sinter opt --stage frag - -o piped.spv < s.glsl");
  EXPECT_THAT(assembly("out/s.vert.spv"), HasSubstr("OpEntryPoint Vertex"));
  EXPECT_THAT(assembly("out/s.frag.glsl.spv"), HasSubstr("OpEntryPoint Fragment"));
  EXPECT_THAT(assembly("forced.spv"), HasSubstr("OpEntryPoint GLCompute"));
  EXPECT_THAT(assembly("piped.spv"), HasSubstr("OpEntryPoint Fragment"));
  fails("sinter opt s.glsl -o -", "s.glsl: the name does not give the stage; use --stage");
}

TEST_F(Glsl, ABinaryWithASourcesNameIsReadAsSpirv) {
  EXPECT_EQ(succeeds("cp a.spv b.comp; sinter opt b.comp -o -"), optimized());
}

TEST_F(Glsl, IncludesAndMacros) {
  write("src/s.comp", R"(#version 450
    #include "sub/near.h"
    #include <far.h>
    layout(binding = 0) buffer Data { uint word; };
    void main() { word = NEAR + FAR + VALUE + FLAG; })");
  write("src/sub/near.h", "#include \"nested.h\"\n");
  write("src/sub/nested.h", "#define NEAR 1000\n");
  write("lib/nested.h", "#define NEAR 9000\n");
  write("lib/far.h", "\xEF\xBB\xBF#define FAR 200\r\n");
  succeeds("sinter opt -I lib -DVALUE=30 -D FLAG src/s.comp -o out.spv");
  EXPECT_THAT(assembly("out.spv"), HasSubstr("%uint_1231"));
  fails("sinter opt src/s.comp -o -", "src/s.comp:3: '#include' : file not found");
  fails("sinter opt -D $'A\\n#error' a.comp -o -", "must be one line");
}

TEST_F(Glsl, TheTargetSetsTheSpirvVersion) {
  for (const auto& [flag, version] : {std::pair<std::string, std::uint32_t>{"", 0x10000},
                                      {"--target-env opengl4.5", 0x10000},
                                      {"--target-env vulkan1.1spv1.4", 0x10400},
                                      {"--target-env=vulkan1.3", 0x10600},
                                      {"--target-env=vulkan1.4", 0x10600}}) {
    succeeds("sinter opt a.comp -o out.spv " + flag);
    EXPECT_EQ(read_words(dir_ / "out.spv").at(1), version) << flag;
  }
}

TEST_F(Glsl, WindowsTextGivesTheSameModule) {
  succeeds(R"((printf '\xEF\xBB\xBF'; sed 's/$/\r/' a.comp) > 'mon é.comp')");
  EXPECT_EQ(succeeds("sinter opt 'mon é.comp' -o -"), succeeds("sinter opt a.comp -o -"));
  fails("iconv -t UTF-16 a.comp > wide.comp; sinter opt wide.comp -o -", "wide.comp: not UTF-8");
}

TEST_F(Glsl, AnErrorIsOneLineWithItsPlace) {
  write("bad.comp", "#version 450\nvoid main() {\n  x = y;\n}\n");
  fails("sinter opt bad.comp -o -", "sinter: error: bad.comp:3: 'x' : undeclared identifier");
  write("cycle.comp", "#version 450\n#include \"cycle.h\"\n");
  write("cycle.h", "#include \"cycle.h\"\n#include \"cycle.h\"\n");
  fails("sinter opt cycle.comp -o -", "nested too deeply");
}

TEST_F(Glsl, AVeryLongExpressionDoesNotOverflowTheStack) {
  std::string sum = "a";
  for (int i = 0; i < 60'000; ++i) sum += "+a";
  write("long.comp",
        "#version 450\nlayout(binding = 0) buffer Data { uint a; };\nvoid main() { a = " + sum +
            "; }");
  EXPECT_GT(succeeds("sinter opt -O0 long.comp -o -").size(), 60'000U * 20);
}

TEST_F(Glsl, TheInstalledProgramFindsItsFrontEnd) {
  succeeds("'" SINTER_CMAKE "' --install '" SINTER_BUILD_DIR
           "' --prefix installed;"
           "mv installed moved; ln -s moved/bin/sinter link");
  EXPECT_TRUE(exists("moved/include/sinter/sinter.hpp"));
  EXPECT_EQ(succeeds("./link opt a.comp -o -"), succeeds("sinter opt a.comp -o -"));

  succeeds("find moved -name sinter-glsl.so -delete");
  fails("./link opt a.comp -o -", "cannot load the GLSL front end");
  EXPECT_EQ(succeeds("./link opt a.spv -o -"), optimized());
}

}  // namespace
}  // namespace sinter::test
