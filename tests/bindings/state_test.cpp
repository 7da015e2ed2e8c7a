// What the tables refuse, and how they meet other state and the other steps of a compile.

#include "sinter/pipeline.hpp"
#include "tests/lower/lowered.hpp"
#include "tests/support/result.hpp"

namespace sinter::test {
namespace {

const std::string kIndexed = R"(
#extension GL_EXT_nonuniform_qualifier : require
layout(location = 0) flat in int i;
layout(location = 1) in vec2 uv;
layout(location = 0) out vec4 colour;
)";

const std::string kTextures = kIndexed + R"(
layout(binding = 0) uniform sampler2D maps[2];
layout(binding = 1) uniform texture2D image;
layout(binding = 2) uniform sampler filters[2];
layout(binding = 3) uniform sampler2D unsized[];
void main() {
  colour = texture(maps[i], uv) + texture(sampler2D(image, filters[i]), uv) + texture(unsized[i], uv);
})";

const std::string kTint = "layout(binding = 4) uniform U { vec4 v; } tint;";

const std::string kFlatten = R"({"flattenArrays": [{"binding": 0}]})";
const std::string kSwap = R"({"remapBindings": [{"binding": 0, "newBinding": 1},
                                                {"binding": 1, "newBinding": 0}]})";

Module module_of(const std::string& glsl, const std::string& stage) {
  return or_throw(Module::read(as_bytes(compile_glsl("#version 460\n" + glsl, stage))));
}

PipelineState state_of(const std::string& text) { return or_throw(json::parse_state(text)); }

/// Such as "a 0:1, b 0:0".
std::string places(const Reflection& reflection) {
  std::string text;
  for (const reflection::Binding& each : reflection.bindings) {
    text += (text.empty() ? "" : ", ") + each.name + " " + std::to_string(each.set) + ":" +
            std::to_string(each.binding);
  }
  return text;
}

TEST(Tables, RefuseWhatCannotBeDone) {
  for (
      const auto& [tables, message] : std::vector<std::pair<std::string, std::string>>{
          {R"("flattenArrays": [{"binding": 0}])", "flattenArrays[0]: set 0, binding 1 is taken"},
          {R"("flattenArrays": [{"binding": 3}])", "flattenArrays[0].descriptorCount: is needed"},
          {R"("flattenArrays": [{"binding": 3, "descriptorCount": 20000}])", "more elements than"},
          {R"("flattenArrays": [{"binding": 0, "newBinding": 4294967295}])", "bindings past"},
          {R"("flattenArrays": [{"binding": 9}, {"binding": 9}])", "by flattenArrays[0] too"},
          {R"("splitSamplers": [{"binding": 0, "samplerBinding": 2}])", "binding 2 is taken"},
          {R"("combineSamplers": [{"binding": 1, "samplerBinding": 2}])",
           "combineSamplers[0].samplerCount: must be the length of the array filters"},
          {R"("combineSamplers": [{"binding": 0, "samplerBinding": 9}])",
           "maps (set 0, binding 0) is not a sampled image"},
          {R"("combineSamplers": [{"binding": 1, "samplerBinding": 4}])",
           "combineSamplers[0].samplerBinding: tint (set 0, binding 4) is not a sampler"},
          {R"("combineSamplers": [{"binding": 1, "samplerBinding": 8},
                                   {"binding": 1, "samplerBinding": 9}])",
           "combineSamplers[1]: an earlier entry has the same image"},
          {R"("remapBindings": [{"binding": 0, "newBinding": 7}, {"binding": 1, "newBinding": 7}])",
           "remapBindings[1]: set 0, binding 7 is taken by what was at set 0, binding 0"},
          {R"("remapBindings": [{"newBinding": 7}])", "remapBindings[0].binding: is needed"}}) {
    EXPECT_THAT(lowered(kTextures + kTint, "{" + tables + "}").error, HasSubstr(message));
  }
}

TEST(Tables, SayWhatEachBindingHoldsInTermsOfTheOriginal) {
  const Lowered result = lowered(kTextures, R"({
      "combineSamplers": [{"binding": 1, "samplerBinding": 2, "samplerCount": 2}],
      "splitSamplers": [{"binding": 0, "samplerBinding": 2}],
      "flattenArrays": [{"binding": 1, "newBinding": 10}],
      "remapBindings": [{"set": 0, "newSet": 1}, {"binding": 11, "newBinding": 1}]})");
  ASSERT_EQ(result.error, "");
  EXPECT_EQ(places(result.reflection),
            "unsized 1:3, maps_image 1:0, maps_sampler 1:2, image[0] 1:10, image[1] 1:1");
  EXPECT_EQ(result.duty("set 1, binding 3"), "what was at set 0, binding 3");
  EXPECT_EQ(result.duty("set 1, binding 2"), "the sampler of what was at set 0, binding 0");
  EXPECT_EQ(
      result.count("set 1, binding 1 = the sampler of element 1 of what was at set 0, binding 2"),
      1);
  EXPECT_EQ(
      result.count("set 1, binding 1 = the image of element 0 of what was at set 0, binding 1"), 1);
}

TEST(Tables, AskOfEachHalfOnlyWhatSamplerStateAskedOfIt) {
  const Lowered result = lowered(kTextures, R"({
      "samplers": [{"binding": 0, "components": "RRR1", "mipLodBias": 1,
                    "customBorderColor": {"float32": [1, 0, 1, 1], "binding": 9}}],
      "splitSamplers": [{"binding": 0, "samplerBinding": 5}],
      "remapBindings": [{"binding": 9, "newBinding": 6}]})");
  ASSERT_EQ(result.error, "");
  EXPECT_EQ(result.count("of the view at"), 1);
  EXPECT_EQ(result.count("of the view at set 0, binding 0"), 1);
  EXPECT_EQ(result.count("of the sampler at"), 2);
  EXPECT_EQ(result.count("of the sampler at set 0, binding 5"), 2);
  EXPECT_THAT(result.duty("set 0, binding 6"), HasSubstr("OPAQUE_WHITE"));
}

TEST(Tables, FindClashesBetweenStagesAndRefuseASecondTime) {
  std::vector<Module> stages;
  stages.push_back(module_of(
      "layout(binding = 5) uniform U { vec4 p; }; void main() { gl_Position = p; }", "vert"));
  stages.push_back(module_of(kTextures, "frag"));
  Module alone = or_throw(stages[1].copy());
  const PipelineState state = state_of(R"({"remapBindings": [{"binding": 0, "newBinding": 5}]})");
  EXPECT_THAT(lower(stages, state).error().message, HasSubstr("binding 5 is taken"));
  EXPECT_EQ(or_throw(lower({&alone, 1}, state)).changed_stages, 0x10U);
  EXPECT_THAT(lower({&alone, 1}, state).error().message, HasSubstr("lowered before"));
}

TEST(Remapping, MovesWhatOtherStateAdds) {
  const Lowered result =
      lowered(kColor, attachment(blending("R8G8B8A8_UNORM", "ONE", "ONE"),
                                 R"("remapBindings": [{"set": 3, "newSet": 0}])"));
  EXPECT_EQ(result.reflection.bindings.at(0).set, 0U);
  EXPECT_THAT(result.duty("set 0, binding 0"), HasSubstr("the destination"));
  EXPECT_EQ(result.duty("set 3, binding 0"), "none");
}

TEST(Remapping, MovesAPreambleAndWhatItReads) {
  Module stage =
      module_of(R"(layout(binding = 0) uniform U { vec4 u; }; layout(location = 0) out vec4 o;
                              void main() { o = gl_FragCoord * sin(u) * exp(u) / sqrt(u); })",
                "frag");
  const PipelineOptions options = {.preamble = PreambleOptions{.set = 0, .binding = 1}};
  ASSERT_TRUE(or_throw(compile({&stage, 1}, options)).preamble);
  Module other = or_throw(stage.copy());
  or_throw(lower({&stage, 1}, state_of(kSwap)));
  EXPECT_THAT(stage.print(), HasSubstr("set 0 binding 0 = the preamble block"));
  EXPECT_THAT(stage.print(), HasSubstr("set 0 binding 1 = the preamble reads"));
  // Only a duty names the preamble's storage buffer.
  const PipelineState clash = state_of(R"({"remapBindings": [{"binding": 0, "newBinding": 2}]})");
  EXPECT_THAT(lower({&other, 1}, clash).error().message, HasSubstr("binding 2 is taken"));
}

TEST(Remapping, ComesAfterBakingAndBeforeTheLayout) {
  std::vector<Module> stages;
  stages.push_back(module_of(R"(layout(binding = 0) uniform A { float a; };
      layout(binding = 1) uniform B { float b; }; layout(location = 0) out vec2 v;
      void main() { gl_Position = vec4(gl_VertexIndex); v = vec2(a, b); })",
                             "vert"));
  stages.push_back(module_of(R"(layout(location = 0) in vec2 v; layout(location = 0) out vec2 o;
      void main() { o = v; })",
                             "frag"));
  PipelineOptions options = {.state = state_of(kSwap), .link = true};
  options.optimizer.uniforms = {{.name = "a", .numbers = {2.5}}};
  options.layout.bindings = {{.binding = 0, .stage_flags = 0x11}};
  or_throw(compile(stages, options));
  const Reflection fragment = or_throw(reflect(stages[1]));
  ASSERT_EQ(fragment.bindings.size(), 1U) << stages[1].print();
  EXPECT_EQ(fragment.bindings[0].binding, 0U);
  EXPECT_EQ(fragment.types[fragment.bindings[0].type].members.at(0).name, "b");
  EXPECT_THAT(stages[1].print(), HasSubstr("2.5"));
}

TEST(Flattening, NeedsNoCapabilityForIndexingAfterwards) {
  const Lowered result = lowered(kIndexed + R"(layout(binding = 0) uniform sampler2D maps[];
      void main() { colour = texture(maps[nonuniformEXT(i)], uv); })",
                                 R"({"flattenArrays": [{"binding": 0, "descriptorCount": 3}]})");
  EXPECT_EQ(result.reflection.capabilities.size(), 1U) << result.text;
  EXPECT_EQ(result.count("ImageSampleExplicitLod"), 3);
  EXPECT_LT(result.text.find("DPdy"), result.text.find("switch"));
}

TEST(Flattening, KeepsOnlyTheCapabilitiesOfTheArraysThatAreLeft) {
  const std::string shader = kIndexed + R"(
      layout(binding = 0) uniform sampler2D maps[];
      layout(binding = 1) uniform U { vec4 v; } uniforms[2];
      layout(binding = 2) buffer B { vec4 v; } buffers[2];
      layout(binding = 3, rgba8) uniform image2D images[2];
      layout(binding = 4) uniform samplerBuffer texels[2];
      layout(binding = 5, rgba8) uniform imageBuffer stores[2];
      layout(binding = 6, input_attachment_index = 0) uniform subpassInput inputs[2];
      #define AT(array) array[nonuniformEXT(i)]
      void main() {
        colour = texture(AT(maps), uv) + AT(uniforms).v + AT(buffers).v + subpassLoad(AT(inputs)) +
                 imageLoad(AT(images), ivec2(0)) + texelFetch(AT(texels), 0) + imageLoad(AT(stores), 0);
      })";
  const Words input = compile_glsl("#version 450\n" + shader, "frag");
  int binding = 0;
  for (const std::string kind : {"SampledImage", "UniformBuffer", "StorageBuffer", "StorageImage",
                                 "UniformTexelBuffer", "StorageTexelBuffer", "InputAttachment"}) {
    std::string state = R"({"flattenArrays": [{"newBinding": 9, "descriptorCount": 2, "binding": )";
    const Lowered result = lowered(input, state.append(std::to_string(binding)).append("}]}"));
    EXPECT_EQ(result.count(kind + "Array"), 0) << result.text;
    EXPECT_EQ(result.count("ArrayNonUniformIndexing"), 6) << result.text;
    EXPECT_EQ(result.count("RuntimeDescriptorArray"), binding++ == 0 ? 0 : 1) << kind;
  }
}

TEST(Flattening, GivesEachInputAttachmentItsIndex) {
  const Lowered result = lowered(kIndexed + R"(
      layout(binding = 0, input_attachment_index = 2) uniform subpassInput inputs[2];
      void main() { colour = subpassLoad(inputs[1]); })",
                                 kFlatten);
  EXPECT_EQ(result.reflection.bindings.at(0).input_attachment_index, 3U);
}

TEST(Flattening, CarriesNumbersThatAreOnlyForStorage) {
  const Lowered result = lowered(R"(#extension GL_EXT_shader_16bit_storage : require
      layout(binding = 0) buffer B { int i; f16vec2 h; } b[2];
      void main() { b[0].h = b[b[1].i].h; })",
                                 kFlatten, "comp");
  EXPECT_EQ(places(result.reflection), "b[1] 0:1, b[0] 0:0");
}

TEST(Flattening, ReachesRayStagesAndKeepsDebugInfoValid) {
  const Words input = compile_glsl(R"(#version 460
      #extension GL_EXT_ray_tracing : require
      layout(binding = 0) uniform accelerationStructureEXT scenes[2];
      layout(location = 0) rayPayloadEXT vec4 payload;
      void trace(accelerationStructureEXT scene) {
        traceRayEXT(scene, 0, 255, 0, 0, 0, vec3(0), 0, vec3(1), 9, 0);
      }
      void main() { trace(scenes[gl_LaunchSizeEXT.x]); })",
                                   "rgen", kDefaultEnv, glsl::DebugInfo::Full);
  if (!validation_error(input).empty()) GTEST_SKIP() << "this glslang's debug records are invalid";
  const Lowered result = lowered(input, kFlatten, Level::None);
  EXPECT_EQ(places(result.reflection), "scenes[0] 0:0, scenes[1] 0:1");
  EXPECT_EQ(result.count("TraceRayKHR"), 2);
}

}  // namespace
}  // namespace sinter::test
