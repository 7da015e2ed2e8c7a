#include "tests/cli/fixture.hpp"

namespace sinter::test {
namespace {

class LinkCommand : public Cli {
 protected:
  LinkCommand() {
    write("s.vert", R"(#version 450
      layout(binding = 2) uniform Frame { float fade; };
      layout(location = 0) in vec4 position;
      layout(location = 0) out vec4 unused;
      layout(location = 1) out vec4 uv;
      void main() { gl_Position = unused = position; uv = vec4(position.xy, fade, 1); })");
    write("s.frag", R"(#version 450
      layout(location = 1) in vec4 uv;
      layout(location = 0) out vec4 colour;
      void main() { colour = uv; })");
  }

  std::string with_layout(const std::string& json) const {
    write("layout.json", json);
    return "sinter link s.vert s.frag -o out/ --layout layout.json";
  }
};

TEST_F(LinkCommand, WritesEachStageAndPrintsTheTable) {
  EXPECT_EQ(succeeds("sinter link s.frag s.vert -o out/ --layout all"),
            "vertex -> fragment: 2 -> 1 Locations\n"
            "  varying  was     fate               now\n"
            "  unused   0.xyzw  removed            -\n"
            "  uv.xy    1.xy    packed             0.xy\n"
            "  uv.z     1.z     moved to consumer  -\n"
            "  uv.w     1.w     constant           -\n");
  EXPECT_THAT(assembly("out/s.vert.spv"), HasSubstr("%uv = OpVariable %_ptr_Output_v2float"));
  EXPECT_THAT(assembly("out/s.frag.spv"), HasSubstr("Binding 2"));
}

TEST_F(LinkCommand, TheOutputIsAFolderEvenWithoutASlash) {
  succeeds("sinter link s.vert -o one && sinter link s.vert s.frag -o two");
  EXPECT_TRUE(exists("one/s.vert.spv"));
  EXPECT_TRUE(exists("two/s.frag.spv"));
}

TEST_F(LinkCommand, PrintsJson) {
  EXPECT_EQ(succeeds("sinter link s.vert s.frag -o out/ --json --keep 0 --no-pack | python3 -c '"
                     "import json, sys; i = json.load(sys.stdin)[\"interfaces\"][0]\n"
                     "print(i[\"locationsAfter\"], *i[\"varyings\"][0].values(), "
                     "i[\"varyings\"][1][\"to\"])'"),
            "2 unused {'location': 0, 'component': 0} 4 kept {'location': 0, 'component': 0} False "
            "it was asked to stay {'location': 1, 'component': 0}\n");
}

TEST_F(LinkCommand, ReadsALayout) {
  const std::string start =
      "\xEF\xBB\xBF{\r\n\"bindings\": [{\"set\": 0, \"binding\": 2, \"stageFlags\": ";
  for (const std::string flags : {"17", "\"ALL\"", "\"VERTEX | VK_SHADER_STAGE_FRAGMENT_BIT\"",
                                  "[\"vertex\", \"VK_SHADER_STAGE_FRAGMENT_BIT\"]"}) {
    EXPECT_THAT(succeeds(with_layout(start + flags + "}]}")), HasSubstr("moved to consumer"));
  }
  EXPECT_THAT(succeeds(with_layout(start + "[\"VERTEX\"]}]}")), Not(HasSubstr("moved to")));
  fails(with_layout(start + "[\"PIXEL\"]}]}"), "bindings[0].stageFlags[0]: names no stage: PIXEL");
  fails(with_layout("{\"binding\": []}"), "layout.json: binding: is an unknown key");
  fails(with_layout("{\"pushConstantRanges\": [{\"stageFlags\": 1}]}"), "[0].offset: is missing");
  fails(with_layout("{"), "layout.json: not JSON in UTF-8: parse error at line 1");
  fails(with_layout(std::string(100000, '[')), "nests too deeply");
}

TEST_F(LinkCommand, ReadsALayoutWithVulkansOwnKeys) {
  const auto layout = [](const std::string& before, const std::string& after) {
    return R"({ // As a capture has it.
      "sType": "VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO", "pNext": null, "flags": 0,
      "pushConstantRangeCount": 0, "pPushConstantRanges": null, "pSetLayouts": [)" +
           before + R"(
        {"bindingCount": 1, "pBindings": [{"binding": 2, /* the camera */ "descriptorCount": 1,
          "descriptorType": "VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER", "pImmutableSamplers": null,
          "stageFlags": "vertex|fragment"}]}])" +
           after + "}";
  };
  EXPECT_THAT(succeeds(with_layout(layout("", ""))), HasSubstr("moved to consumer"));
  EXPECT_THAT(succeeds(with_layout(layout("null,", ""))), Not(HasSubstr("moved to")));
  fails(with_layout(layout("", R"(, "setLayoutCount": 2)")), "setLayoutCount: must be 1");
  fails(with_layout(layout("", R"(, "setLayouts": [])")), "pSetLayouts: is another name for");
  fails(with_layout(R"({"pNext": {}})"), "pNext: must be null");
}

TEST_F(LinkCommand, WritesNothingOnAnError) {
  fails("sed -i s/location\\ =\\ 1/location=5/ s.frag; sinter link s.vert s.frag -o out/",
        "the fragment stage (s.frag) reads vec4 uv at Location 5, but the vertex stage (s.vert) "
        "has no output there");
  fails("sinter link s.vert s.vert -o out/", "the vertex stage is given twice: s.vert and s.vert");
  fails("sinter link s.vert missing.frag -o out/", "missing.frag");
  fails("sinter link s.vert -o out/ --keep x", "--keep needs a Location's number, not x");
  fails("sinter link - -o out/ --stage vert < s.vert", "a stage cannot come from stdin");
  EXPECT_FALSE(exists("out"));
}

TEST_F(LinkCommand, CopiesWhatItCannotHandleUnlessStrict) {
  write_words(dir_ / "two.spv", assemble(R"(
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint Vertex %main "a"
    OpEntryPoint Vertex %main "b"
    %void = OpTypeVoid
    %type = OpTypeFunction %void
    %main = OpFunction %void None %type
    %start = OpLabel
    OpReturn
    OpFunctionEnd)"));
  fails("sinter link two.spv s.frag -o out/ --strict", "two.spv has more than one entry point");
  const Finished run = shell("sinter link two.spv s.frag -o out/");
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.err, HasSubstr("every stage is copied unchanged"));
  EXPECT_EQ(read("out/two.spv"), read("two.spv"));
}

}  // namespace
}  // namespace sinter::test
