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

TEST_F(Glsl, OtherNamesOfAStageWorkInAnyCase) {
  succeeds(
      "printf '#version 450\\nvoid main() {}' | tee s.vs s.VSH s.Fs s.fsh.GLSL s.FRAG > s.csh;"
      "cp a.spv compiled.cs; sinter opt s.* compiled.cs -o out/");
  for (const auto& [name, stage] : {std::pair<std::string, std::string>{"s.vs.spv", "Vertex"},
                                    {"s.VSH.spv", "Vertex"},
                                    {"s.Fs.spv", "Fragment"},
                                    {"s.fsh.GLSL.spv", "Fragment"},
                                    {"s.FRAG.spv", "Fragment"},
                                    {"s.csh.spv", "GLCompute"},
                                    {"compiled.cs", "GLCompute"}}) {
    EXPECT_THAT(assembly("out/" + name), HasSubstr("OpEntryPoint " + stage));
  }
}

TEST_F(Glsl, APragmaOverridesTheNameButNotTheOption) {
  write("stage.h",
        "#if A\n#pragma shader_stage(fragment)\n#else\n# pragma shader_stage( compute )\n#endif\n");
  write("hidden.vert", "#version 450\n#include \"stage.h\"\nvoid main() { discard; }");
  write("plain.txt", "#version 450\n#pragma shader_stage(compute)\nvoid main() {}");
  write("comment.vert", "#version 450\n// #pragma shader_stage(compute)\nvoid main() {}");
  succeeds(
      "sinter opt -DA hidden.vert plain.txt comment.vert -o out/;"
      "sinter opt --stage vert plain.txt -o forced.spv");
  EXPECT_THAT(assembly("out/hidden.vert.spv"), HasSubstr("OpEntryPoint Fragment"));
  EXPECT_THAT(assembly("out/plain.txt.spv"), HasSubstr("OpEntryPoint GLCompute"));
  EXPECT_THAT(assembly("out/comment.vert.spv"), HasSubstr("OpEntryPoint Vertex"));
  EXPECT_THAT(assembly("forced.spv"), HasSubstr("OpEntryPoint Vertex"));
  fails(
      "echo '#include \"stage.h\"' >> plain.txt; sed -i '$s/}/}\\n/' plain.txt;"
      "sinter opt -DA --language glsl plain.txt -o -",
      "plain.txt: stage.h:2: '#pragma' : an earlier shader_stage differs from 'fragment'");
  fails("printf '#version 450\\n#pragma shader_stage(x)\\n' | sinter opt - -o -",
        "<stdin>:2: '#pragma' : shader_stage names no stage: 'x'");
}

TEST_F(Glsl, OpenGlStagesAreMatchedByName) {
  write("s.vs", R"(#version 330 core
    uniform mat4 transform;
    in vec4 position; out vec2 uv; out vec2 shade;
    void main() { gl_Position = transform * position; uv = position.xy; shade = position.zw + gl_VertexID; })");
  write("s.fs", R"(#version 330 core
    uniform sampler2D picture; uniform vec4 tint;
    in vec2 shade; in vec2 uv; out vec4 colour;
    void main() { colour = texture(picture, uv) * tint * shade.xyxy; })");
  EXPECT_EQ(shell("sinter opt s.vs -o -").status, 1);
  succeeds(
      "sinter link --auto-map -O0 --no-pack --keep 0 --keep 1 s.vs s.fs -o out/;"
      "sinter opt --auto-map s.fs -o alone.spv");
  const auto number = [&](const std::string& file, const std::string& decorated) {
    const std::string text = assembly(file);
    const std::size_t at = text.find("OpDecorate %" + decorated);
    return std::stoi(text.substr(at + decorated.size() + 12));
  };
  for (const std::string varying : {"uv Location", "shade Location"}) {
    EXPECT_EQ(number("out/s.vs.spv", varying), number("out/s.fs.spv", varying));
  }
  EXPECT_EQ(number("out/s.vs.spv", "__0 Binding"), number("out/s.fs.spv", "_ Binding"));
  EXPECT_NE(number("out/s.fs.spv", "_ Binding"), number("out/s.fs.spv", "picture Binding"));
  EXPECT_NE(number("alone.spv", "_ Binding"), number("alone.spv", "picture Binding"));
  for (const std::string file : {"out/s.vs.spv", "out/s.fs.spv"}) {
    EXPECT_THAT(assembly(file), HasSubstr("OpMemberName %gl_DefaultUniformBlock 1 \"tint\""));
  }
  fails("cp s.vs t.vs; sinter link --auto-map s.vs t.vs -o out/", "are for one stage");
  fails("sed -i 's/tint;/tint = vec4(1);/' s.fs; sinter opt --auto-map s.fs -o -", "initializer");
}

TEST_F(Glsl, HlslIsLegalisedAtEveryLevel) {
  write("s.ps.hlsl", R"(Texture2D picture; SamplerState linear_sampler;
    struct Material { Texture2D albedo; };
    float4 shade(Material m, float2 uv) { return m.albedo.Sample(linear_sampler, uv); }
    float4 Pixel(float2 uv : TEXCOORD) : SV_Target { Material m = { picture }; return shade(m, uv); })");
  succeeds("sinter opt -O0 --entry Pixel s.ps.hlsl -o out/");
  EXPECT_THAT(assembly("out/s.ps.hlsl.spv"),
              testing::AllOf(HasSubstr("Fragment %Pixel \"Pixel\""), HasSubstr("Binding 1")));
  EXPECT_EQ(
      succeeds("sinter opt -O0 --entry Pixel --language hlsl --stage frag - -o - < s.ps.hlsl"),
      read("out/s.ps.hlsl.spv"));
  fails("sinter opt s.ps.hlsl -o -", "Entry point not found");
}

TEST_F(Glsl, DebugInformationIsKeptOnRequest) {
  succeeds("sinter opt -g a.comp -o out.spv");
  EXPECT_THAT(assembly("out.spv"),
              testing::AllOf(HasSubstr("OpLine"), HasSubstr("uint twice(uint x)")));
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
  write("mac.glsl", "#version 450\r#pragma shader_stage(compute)\rvoid main() {\rx = 1; }\r");
  fails("sinter opt mac.glsl -o -", "mac.glsl:4: 'x' : undeclared identifier");
  fails("iconv -t UTF-16 a.comp > wide.comp; sinter opt wide.comp -o -", "wide.comp: not UTF-8");
  write("outer.comp", "#version 450\n#include \"wide.comp\"\nvoid main() {}");
  fails("sinter opt outer.comp -o -", "outer.comp:2: '#include' : not UTF-8");
}

TEST_F(Glsl, EachErrorIsOneLineWithItsPlace) {
  write("bad.comp", "#version 450\nvoid main() {\n  x = 1;\n#include \"bad.h\"\n  z = 1;\n}\n");
  write("bad.h", "y = 1;\n");
  for (const std::string command :
       {"opt bad.comp -o -", "link bad.comp -o out/", "info bad.comp"}) {
    EXPECT_EQ(shell("sinter " + command).err,
              "sinter: error: bad.comp:3: 'x' : undeclared identifier\n"
              "sinter: error: bad.comp: bad.h:1: 'y' : undeclared identifier\n"
              "sinter: error: bad.comp:5: 'z' : undeclared identifier\n");
  }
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
  EXPECT_EQ(succeeds("moved/bin/sinter-glslc a.comp -o -"), succeeds("sinter-glslc a.comp -o -"));
  EXPECT_EQ(succeeds("./link opt a.comp -o -"), succeeds("sinter opt a.comp -o -"));

  succeeds("find moved -name sinter-glsl.so -delete");
  fails("./link opt a.comp -o -", "cannot load the GLSL front end");
  EXPECT_EQ(succeeds("./link opt a.spv -o -"), optimized());
}

}  // namespace
}  // namespace sinter::test
