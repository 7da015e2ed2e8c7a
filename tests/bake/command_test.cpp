#include "tests/cli/fixture.hpp"

namespace sinter::test {
namespace {

class Uniforms : public Cli {
 protected:
  Uniforms() {
    write("u.comp", R"(#version 450
      struct Light { vec2 at; bool on; };
      layout(binding = 1) uniform Scene { float GAMMA; int mode; mat2 m; Light lights[2]; } scene;
      layout(binding = 0) buffer Data { vec2 v[]; };
      void main() {
        uint i = gl_GlobalInvocationID.x;
        if (scene.mode == 77) v[i] = pow(abs(v[i]), vec2(scene.GAMMA));
        if (scene.lights[1].on) v[i] += scene.m * scene.lights[1].at;
      })");
  }

  std::string baked(const std::string& options) const {
    return succeeds("sinter opt u.comp -o - " + options);
  }
  void refuses(const std::string& json, const std::string& message) const {
    write("bad.json", json);
    fails("sinter opt u.comp -o u.spv --uniforms bad.json", message);
  }
};

TEST_F(Uniforms, EverySpellingGivesTheSameShader) {
  const std::string expected = baked(
      "--uniform mode=77 --uniform m=1,2,3,4 --uniform 'lights[1].at.y=0.5' "
      "--uniform 'lights[1].on=true'");
  EXPECT_NE(expected, baked(""));
  write("a.json",
        "\xEF\xBB\xBF{\"$schema\": \"x\", // saved on Windows\r\n"
        R"("scene": {"mode": 77.0, "m": [[1, 2], [3, 4]],
                     "lights": [null, {"at": [null, 0.5], "on": true}]}})");
  EXPECT_EQ(baked("--uniforms a.json"), expected);
  write("b.json", R"({"0:1+4": 3, "0:1+16": [1, 2, 3, 4], "0:1+68": 0.5, "0:1+72": 1})");
  EXPECT_EQ(baked("--uniform Scene.mode=77 --uniforms b.json"), expected);
  EXPECT_EQ(baked("--uniforms a.json --uniform 'm = mat2(1.0f, 2, 3, 4)'"), expected);
}

TEST_F(Uniforms, MistakesAreNamed) {
  const std::string opt = "sinter opt u.comp -o u.spv ";
  fails(opt + "--uniform m=1,2,3,4 --uniform mdoe=1", "no uniform mdoe; did you mean mode?");
  fails(opt + "--uniform scene.gamma=1", "did you mean scene.GAMMA?");
  fails(opt + "--uniform params.mode=1", "did you mean mode?");
  fails(opt + "--uniform zebra=1", "no uniform zebra; sinter info lists");
  fails(opt + "--uniform mode", "is not NAME=VALUE");
  fails(opt + "--uniform mode=on", "is not numbers");
  fails(opt + "--uniform m=1 --ignore-missing", "takes 4 numbers, not 1");
  fails(opt + "--guard", "--guard needs --uniform");
  fails("sinter verify u.comp --against u.comp --uniform mdoe=1", "did you mean mode?");
  fails("sinter stats u.comp --uniform mdoe=1", "did you mean mode?");
  EXPECT_EQ(baked("--uniform zebra=1 --ignore-missing"), baked(""));
  refuses("[1]", "bad.json: the file must be an object");
  refuses(R"({"mode": "1"})", "mode: must be a number");
  refuses(R"({"mode": 1, "mode": 2})", "mode: is given twice");
  refuses(R"({"mode": 1,})", "not JSON");
  refuses("{\"m\": " + std::string(100000, '['), "nests too deeply");
}

TEST_F(Uniforms, TheFileIsADependencyAndIsSpared) {
  write("a.json", R"({"mode": 1})");
  write("u.vert", "#version 450\nlayout(binding = 0) uniform U { int mode; }; void main() {}");
  for (const std::string command : {"opt", "link"}) {
    succeeds("sinter " + command + " u.vert --uniforms a.json --depfile u.d -o out/");
    EXPECT_THAT(read("u.d"), HasSubstr("a.json"));
  }
  fails("sinter opt u.comp --uniforms a.json -o a.json", "a.json");
  EXPECT_EQ(read("a.json"), R"({"mode": 1})");
}

TEST_F(Uniforms, InfoRanksThemByNamesThatWork) {
  EXPECT_THAT(succeeds("sinter info u.comp"),
              HasSubstr("worth baking first\n  scene.mode: branches 1, work "));
  EXPECT_THAT(succeeds("sinter opt u.comp --strip-debug -o - | sinter info - --json"),
              HasSubstr(R"("name": "0:1+72")"));
}

TEST_F(Uniforms, VerifyGivesBeforeTheValuesAndAGuardOthers) {
  const std::string values = " --uniform mode=77 --uniform GAMMA=2";
  succeeds("sinter opt u.comp -o baked.spv" + values);
  const auto status = [&](const std::string& options) {
    return shell("sinter verify u.comp --runs 16" + options).status;
  };
  EXPECT_EQ(status(" --against baked.spv" + values), 0);
  EXPECT_EQ(status(" --against baked.spv --uniform mode=77 --uniform GAMMA=3"), 2);
  EXPECT_EQ(status(" --against baked.spv --guard" + values), 2);
  EXPECT_EQ(status(" --guard" + values), 0);
}

// With a zoom of 1, a tiny x no longer vanishes on its way to the centre and back.
TEST_F(Uniforms, VerifyTakesALostTermForRounding) {
  write("zoom.comp", R"(#version 450
    layout(push_constant) uniform P { float zoom; };
    layout(binding = 0) buffer Data { vec2 v[]; };
    void main() {
      uint i = gl_GlobalInvocationID.x;
      v[i].x = ((v[i].x - 0.5) * zoom + 0.5) / v[i].y;
    })");
  EXPECT_THAT(succeeds("sinter verify zoom.comp --uniform zoom=1"), HasSubstr("same"));
}

TEST_F(Uniforms, StatsBakesALonePath) {
  succeeds("sinter opt u.comp --uniform mode=0 -o baked.spv");
  EXPECT_EQ(succeeds("sinter stats u.comp --uniform mode=0"),
            succeeds("sinter stats u.comp baked.spv"));
}

TEST_F(Uniforms, TheExampleBakesItsStruct) {
  const std::string general = "sinter opt " SINTER_TEST_DIR "/../../examples/screen.frag -O0 -o -";
  const std::string info = succeeds(general + " | " SINTER_BAKE_EXAMPLE " | sinter info -");
  EXPECT_THAT(info, HasSubstr("settings.time"));
  EXPECT_THAT(info, Not(HasSubstr("settings.gamma")));
}

}  // namespace
}  // namespace sinter::test
