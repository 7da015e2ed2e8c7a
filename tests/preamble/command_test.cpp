#include "tests/cli/fixture.hpp"

namespace sinter::test {
namespace {

class PreambleCommand : public Cli {
 protected:
  PreambleCommand() {
    write("blur v2.vert", R"(#version 450
layout(binding = 0) uniform Block { mat4 model, view; } u;
layout(location = 0) in vec4 position;
void main() { gl_Position = u.view * u.model * vec4(position.xy, 0, 1); })");
    write_fragment("atan(p.x)");
  }

  void write_fragment(const std::string& value) const {
    write("blur v2.frag", R"(#version 450
layout(push_constant) uniform Push { vec4 x; } p;
layout(binding = 1) uniform sampler2D image;
layout(location = 0) out vec4 colour;
void main() { colour = gl_FragCoord.x * )" +
                              value + "; }");
  }

  static constexpr const char* kLink = "sinter link blur*.{vert,frag} -o out --preamble 0:2 ";
  static constexpr const char* kVerify =
      "sinter verify blur*.{vert,frag} --runs 8 --against out/*.{vert,frag}.spv ";
};

TEST_F(PreambleCommand, LinkWritesOnePreambleThatVerifyRunsInEitherForm) {
  succeeds(kLink);
  EXPECT_THAT(assembly("out/blur v2.preamble.spv"), HasSubstr("OpMatrixTimesMatrix"));
  for (const std::string file : {"out/*.vert.spv", "out/*.preamble.spv"}) {
    EXPECT_THAT(succeeds("sinter info " + file), HasSubstr("20 float"));
  }
  for (const std::string form : {"compute", "cpu"}) {
    EXPECT_THAT(succeeds(kVerify + ("--preamble-form " + form)), HasSubstr("same"));
  }
}

TEST_F(PreambleCommand, VerifyNoticesAWrongOrMissingPreamble) {
  succeeds(kLink + std::string("&& mv out/*.preamble.spv ."));
  fails(kVerify, "AFTER needs its preamble, but there is no out/blur v2.preamble.spv");
  write_fragment("acos(p.x / 100)");
  succeeds(kLink + std::string("&& mv *.preamble.spv out"));
  for (const std::string form : {"compute", "cpu"}) {
    EXPECT_EQ(shell(kVerify + ("--preamble-form " + form)).status, 2);
  }
}

TEST_F(PreambleCommand, VerifyIgnoresAPreambleThatAfterDoesNotUse) {
  succeeds(kLink + std::string("&& sinter link blur*.{vert,frag} -o out"));
  EXPECT_THAT(succeeds(kVerify), HasSubstr("same"));
}

TEST_F(PreambleCommand, OnlyAPreambleWithoutImagesRunsOnTheCpu) {
  write_fragment("texture(image, p.x.xy)");
  succeeds(kLink);
  EXPECT_THAT(shell(kVerify + std::string("--preamble-form cpu")).out,
              HasSubstr("inconclusive: the CPU cannot run a preamble that reads an image"));
  succeeds(kLink + std::string("--preamble-cpu"));
  EXPECT_THAT(succeeds(kVerify + std::string("--preamble-form cpu")), HasSubstr("same"));
}

TEST_F(PreambleCommand, OptGivesEachShaderItsOwnOrNone) {
  succeeds("sinter opt a.spv blur*.frag -o out/ --preamble 1:0 --preamble-bytes 8");
  EXPECT_THAT(succeeds("sinter info out/blur*.frag.spv"), HasSubstr("8 bytes"));
  EXPECT_TRUE(exists("out/blur v2.preamble.spv"));
  EXPECT_FALSE(exists("out/a.preamble.spv"));
  EXPECT_EQ(read("out/a.spv"), optimized());
}

TEST_F(PreambleCommand, NoPreambleIsLostOrLeftStaleInSilence) {
  succeeds("sinter opt blur*.vert -o out/ --preamble 0:5");
  fails("sinter opt blur*.frag -o out/ --preamble 0:2", "for VK_SHADER_STAGE_VERTEX_BIT");
  fails("sinter opt out/*.vert.spv -o out/ --preamble 0:8", "has a preamble already");
  succeeds("sinter opt blur*.frag -o other/ --preamble 0:2");
  fails("sinter verify blur*.{vert,frag} --against out/*.vert.spv other/*.frag.spv",
        "have different preambles");
  succeeds(kLink);
  write_fragment("p.x");
  EXPECT_THAT(shell("sinter opt blur*.frag -o other/ --preamble 0:2").err,
              HasSubstr("out of date"));
}

TEST_F(PreambleCommand, BadRequestsAreRefused) {
  fails("sinter opt a.spv -o b.spv --preamble 0:7", "binding 7: it is taken by never_sampled");
  fails("sinter opt a.spv -o b.spv --preamble 3", "3 is not SET:BINDING");
  fails("sinter opt a.spv -o b.spv --preamble-bytes 64", "need --preamble");
  fails("sinter opt a.spv -o b.spv --preamble 1:0 --preamble-bytes 20000", "at most 16384 bytes");
  fails("sinter opt a.spv -o - --preamble 1:0", "cannot go to stdout");
  fails("sinter opt blur*.{vert,frag} -o out/ --preamble 1:0", "would both write");
  EXPECT_FALSE(exists("b.spv"));
}

}  // namespace
}  // namespace sinter::test
