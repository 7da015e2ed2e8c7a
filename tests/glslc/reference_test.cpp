// Runs glslc and sinter-glslc on the same command lines.
#include "tests/glslc/fixture.hpp"

namespace sinter::test {
namespace {

class AsGlslc : public Glslc {
 protected:
  void SetUp() override {
    if (shell("command -v glslc").status != 0) GTEST_SKIP() << "glslc is not installed";
  }

  /// Both must give the same status, the same new files, and the same stdout after `filter`. Their
  /// messages must agree but for the sentences that start with the program's name.
  void agree(const std::string& arguments, const std::string& filter = "cat") const {
    const auto run = [&](const std::string& program) {
      return succeeds("find . -type f >.old; s=0; " + program + " " + arguments +
                      " <a.vert >.out 2>.err || s=$?; echo status $s; cat .out | " + filter +
                      "; sed -E 's/^(sinter-)?(glslc: [a-z]+:).*/\\2/' .err; rm .out .err;"
                      "find . -type f | sort | { grep -vxFf .old || true; } | while read -r new; do"
                      " echo $new; [[ $new != *.d ]] || cat $new; rm $new; done");
    };
    EXPECT_EQ(run("sinter-glslc"), run("glslc")) << arguments;
  }

  /// Compares the lines of assembly that match `pattern`, in any order and with any ids.
  void agree_on(const std::string& pattern, const std::string& arguments) const {
    agree("-S -o - " + arguments,
          "grep -E '" + pattern + "' | sed -E 's/%[0-9]+//g; s/ +/ /g' | sort");
  }
};

TEST_F(AsGlslc, NamesItsOutputs) {
  agree("-MD -o x.out a.vert");
  agree("a.vert");
  agree("-c -MD a.vert d/e.comp -fshader-stage=vertex c.glsl f.frag.glsl g.vs s.hlsl");
  agree("-c -S -MD -Ilib/ a.vert -fshader-stage=vert c.glsl");
  agree("-mfmt=c -c -fshader-stage=vert -");
}

TEST_F(AsGlslc, WritesWordsAsText) {
  for (const std::string form : {"c", "num"}) {
    agree("a.vert -o - -mfmt=" + form, "sed -E 's/0x[0-9a-f]{8}/W/g' | sed -n '1,2p;$s/.*W//p'");
  }
}

TEST_F(AsGlslc, PreprocessesAndListsDependencies) {
  agree("-E -I lib a.vert c.glsl d/outer.vert", "tr -d ' '");
  agree("-M -I lib d/outer.vert bad.vert c.glsl", "tr ' ' '\\n' | sort");
  agree("-MM -MT 'my $(target)' -o rule.d a.vert");
  agree("-MD -MF rule.d -MT target -E a.vert", "tr -d ' '");
}

TEST_F(AsGlslc, Reports) {
  agree("-c bad.vert missing.vert warn.vert c.glsl");
  agree("-Werror warn.vert");
  agree("-Werror -w warn.vert");
  agree("-std=310es a.vert");
  write("macros.vert",
        "#version 450\n#if BARE + 0 == 0 && TWICE == 2\n#error as in glslc\n#endif\n");
  agree("-E -DBARE -DTWICE=1 -DTWICE=2 -DA__B macros.vert");
}

TEST_F(AsGlslc, RefusesBadCommandLines) {
  for (const char* arguments :
       {"", "a.vert b.frag", "-c a.vert b.frag -o x", "-O2 a.vert", "a.vert -o", "-MF x a.vert",
        "-M -MD a.vert", "-MD -MT x -c a.vert b.frag", "-mfmt=x a.vert", "-mfmt=c -S a.vert",
        "-std=451 a.vert", "-x c a.vert", "-DGL_x a.vert", "--target-env=x a.vert",
        "--target-env vulkan1.1 a.vert", "--target-spv=spv1.7 a.vert", "-fshader-stage=x a.vert",
        "-fubo-binding-base a.vert", "-MP a.vert"}) {
    agree(arguments);
  }
}

TEST_F(AsGlslc, AssignsTheSameBindings) {
  const std::string pattern = "Binding|Location|SpecId|Offset|Version|Max|%int 8|OpName %main";
  const std::string loose = " -fauto-bind-uniforms -fauto-map-locations loose.frag";
  agree_on(pattern, "--target-env=vulkan1.1 -fnan-clamp -fhlsl-offsets" + loose);
  agree_on("Binding|Location|SpecId|Version|OpName",
           "-O --target-env=vulkan1.1 --target-spv=spv1.2" + loose);
  agree_on(pattern,
           "-ftexture-binding-base 10 -fubo-binding-base frag 20 -fssbo-binding-base vert 30 "
           "-fsampler-binding-base 40 -fimage-binding-base 50 -flimit='MaxDrawBuffers 5'" +
               loose);
}

TEST_F(AsGlslc, CompilesHlsl) {
  const std::string pattern = "Binding|DescriptorSet|Offset|OpEntryPoint|Semantic|Negate";
  const std::string pixel = " -fshader-stage=frag -fentry-point=Pixel s.hlsl";
  agree_on(pattern, "-fcbuffer-binding-base 10 -fuav-binding-base 20 -fhlsl-iomap" + pixel);
  agree_on(pattern, "-fresource-set-binding t1 2 9 s2 3 8 -fhlsl_functionality1" + pixel);
  agree_on(pattern, "-finvert-y -fshader-stage=vert s.hlsl");
}

}  // namespace
}  // namespace sinter::test
