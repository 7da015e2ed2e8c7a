#include "tests/cli/fixture.hpp"
#include "tests/lower/lowered.hpp"

namespace sinter::test {
namespace {

class StateCommand : public Cli {
 protected:
  StateCommand() {
    write("a.frag", "#version 450\n" + kColor);
    write("a.vert", R"(#version 450
layout(set = 2, binding = 0) uniform Camera { vec4 eye; } camera;
layout(location = 0) in vec4 position;
layout(location = 0) out vec4 given;
void main() { gl_Position = position; given = camera.eye * position; })");
    write("mon état.json", attachment(blending("R8G8B8A8_UNORM", "SRC_ALPHA", "ONE")));
  }
};

TEST_F(StateCommand, InfoTellsWhatALoweredFileNeeds) {
  succeeds("sinter opt a.frag --state 'mon état.json' -o o.spv");
  EXPECT_THAT(assembly("o.spv"), HasSubstr("OpImageRead"));
  const std::string text = succeeds("sinter info o.spv");
  EXPECT_THAT(text, HasSubstr("main: Fragment, readsDestination\n"));
  EXPECT_THAT(text, HasSubstr("destination0: set 3, binding 0, INPUT_ATTACHMENT"));
  EXPECT_THAT(text, HasSubstr("Set\n  pAttachments[0].blendEnable: VK_FALSE\n"));
  EXPECT_THAT(text, HasSubstr("Enable\n  rasterizationOrderColorAttachmentAccess"));
  EXPECT_THAT(
      succeeds("sinter info o.spv --json | tr -d ' \\n'"),
      HasSubstr(
          R"("topic":"inputAttachment","set":3,"binding":0,"attachment":0,"inputAttachmentIndex":0})"));
  EXPECT_EQ(succeeds("sinter info a.frag --state 'mon état.json'"), text);
  EXPECT_EQ(succeeds("sinter opt o.spv -o - | sinter info -"), text);
  EXPECT_THAT(succeeds("sinter info a.frag"), Not(HasSubstr("estination")));
}

TEST_F(StateCommand, AWholeNumberMayHaveAPoint) {
  const std::string info = "sinter info a.vert --state <(echo '{\"clampColorLocations\": [";
  EXPECT_EQ(succeeds(info + "0.0]}')"), succeeds(info + "0]}')"));
  fails(info + "0.5]}')", "clampColorLocations[0]: must be a whole number");
}

TEST_F(StateCommand, AFileThatIsNoJsonIsNotEchoed) {
  write("notes.txt", "// a long comment\nwords");
  EXPECT_THAT(shell("sinter info a.frag --state notes.txt").err,
              testing::AllOf(HasSubstr("line 2"), Not(HasSubstr("long comment"))));
}

TEST_F(StateCommand, InfoGivesJson) {
  write("b.frag", R"(#version 450
#extension GL_EXT_demote_to_helper_invocation : require
layout(constant_id = 3) const int kSteps = -2;
layout(push_constant) uniform Pushed { layout(offset = 16) float cut; };
layout(set = 1, binding = 4) uniform sampler2D maps[3];
layout(location = 2, component = 1) sample in vec2 uv;
layout(location = 0, index = 1) out vec4 second;
void fade() { demote; }
void main() { if (uv.x < cut) fade(); second = texture(maps[1], uv) * kSteps; })");
  const std::string json = succeeds("sinter info b.frag --json | tr -d ' \\n'");
  for (
      const char* part :
      {R"("stage":"Fragment","demotes":true,"terminates":false,"readsDestination":false,"runsPerSample":true)",
       R"({"name":"uv","type":"f32x2","location":2,"component":1,"used":true})",
       R"({"name":"second","type":"f32x4","location":0,"index":1,"used":true})",
       R"("pushConstants":[{"name":"cut","type":"f32","offset":16}])",
       R"("set":1,"binding":4,"descriptorType":"COMBINED_IMAGE_SAMPLER","descriptorCount":3)",
       R"({"name":"kSteps","constantID":3,"type":"i32","default":-2})", R"("duties":[])"}) {
    EXPECT_THAT(json, HasSubstr(part));
  }
  EXPECT_THAT(succeeds("sinter info a.vert"), HasSubstr("gl_Position: f32x4, Position\n"));
}

TEST_F(StateCommand, LinkPacksWhatLoweringAdds) {
  write("clip.json",
        R"({"clipping": {"enableMask": 1, "planes": [[1, 2, 3, 4]], "asVaryings": true}})");
  EXPECT_THAT(succeeds("sinter link a.frag a.vert --state clip.json -o out/"),
              HasSubstr("2 -> 2 Locations"));
  EXPECT_THAT(succeeds("sinter info out/a.frag.spv"), HasSubstr("terminates"));
}

TEST_F(StateCommand, SpecialisesFirstAndStripsLast) {
  write("own.vert", R"(#version 450
layout(constant_id = 0) const bool kClips = true;
layout(location = 0) in vec4 position;
layout(location = 0) out vec4 given;
out float gl_ClipDistance[1];
void main() { gl_Position = position; given = position.wzyx; if (kClips) gl_ClipDistance[0] = 1; })");
  write(
      "plane.json",
      R"({"clipping": {"clipVertex": "given", "enableMask": 1, "planes": {"from": "specializationConstant", "constantID": 4}}})");
  const std::string flags =
      " --state plane.json --spec kClips=false --freeze-spec --strip-debug -o ";
  succeeds("sinter opt own.vert" + flags + "alone.spv; sinter link own.vert a.frag" + flags +
           "out/");
  for (const char* name : {"alone.spv", "out/own.vert.spv"}) {
    EXPECT_THAT(assembly(name), HasSubstr("OpDot")) << name;
    EXPECT_THAT(assembly(name), HasSubstr("SpecId 7")) << name;
    EXPECT_THAT(assembly(name), Not(HasSubstr("OpName"))) << name;
  }
}

TEST_F(StateCommand, RefusesToApplyStateTwice) {
  write("depth.json", R"({"negativeOneToOne": true})");
  succeeds("sinter opt a.vert --state depth.json -o once.spv");
  fails("sinter opt once.spv --state depth.json -o twice.spv", "already asks for negativeOneToOne");
}

TEST_F(StateCommand, WritesNothingForBadState) {
  write("map.frag", "#version 450\nlayout(binding = 1) uniform sampler2D map;" + kColor);
  write("buffer.json", R"({"pointSize": {"size": {"from": "uniformBuffer", "binding": 1}}})");
  fails("sinter link a.vert map.frag --state buffer.json -o out/",
        "set 0, binding 1 is taken by map in the fragment stage");
  write(
      "taken.json",
      attachment(R"("format": 9, "destination": {"read": "sampledCopy", "set": 2, "binding": 0})"));
  fails("sinter link a.vert a.frag --state taken.json -o out/",
        "taken.json: attachments[0].destination.binding: set 2, binding 0 is taken by camera in "
        "the vertex stage");
  write("bad.json", R"({"blend\n": true})");
  fails("sinter opt a.frag --state bad.json -o o.spv", "bad.json: blend\\");
  fails("sinter opt a.frag --state absent.json -o o.spv", "absent.json");
  EXPECT_FALSE(exists("out") || exists("o.spv"));
}

// Without --state, such a module is copied with a warning.
TEST_F(StateCommand, NeverCopiesAModuleThatItCannotLower) {
  Words words = compile_glsl("#version 450\n" + kColor, "frag");
  words.push_back(0x0001FFF0);
  write_words(dir_ / "new.spv", words);
  EXPECT_EQ(shell("sinter opt new.spv -o copy.spv").status, 0);
  fails("sinter opt new.spv --state 'mon état.json' -o o.spv", "new.spv");
  EXPECT_FALSE(exists("o.spv"));
}

}  // namespace
}  // namespace sinter::test
