// What a custom pass may add to a stage's interface.
#include <gmock/gmock.h>

#include <cmath>
#include <cstring>
#include <spirv/unified1/spirv.hpp>

#include "device/rig.hpp"
#include "sinter/link.hpp"
#include "sinter/pipeline.hpp"
#include "sinter/reflection.hpp"
#include "tests/support/files.hpp"
#include "tests/support/process.hpp"
#include "tests/support/result.hpp"
#include "tests/support/spirv.hpp"

namespace sinter::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Words depth_vertex_shader() {
  return compile_glsl(R"(#version 450
layout(location = 0) out vec4 tint;
void main() {
  tint = vec4(1, 0.5, 0, 0.75);
  gl_Position = vec4(gl_VertexIndex == 1 ? 6 : -2, gl_VertexIndex == 2 ? 6 : -2, 0, 2);
})",
                      "vert", "vulkan1.1");
}

Words tinted_fragment_shader(const char* env = "vulkan1.1") {
  return compile_glsl(R"(#version 450
layout(push_constant) uniform Own { float gain; } own;
layout(binding = 1) uniform sampler2D unused;
layout(constant_id = 3) const int mode = 1;
layout(location = 0) in vec4 tint;
layout(location = 0) out vec4 colour;
void paint() { colour = tint * own.gain; }
void main() { paint(); if (own.gain * mode > 0) return; colour.x = 9; })",
                      "frag", env);
}

/// One pixel. Every float of the push constants is 1, but for a half at byte 64, and the uniform
/// buffer at set 1 has blue.
std::vector<float> draw_pixel(const Words& vertex, const Words& fragment) {
  EXPECT_EQ(validation_error(vertex) + validation_error(fragment), "");
  const auto bytes_of = [](const std::vector<float>& floats) {
    const auto bytes = std::as_bytes(std::span(floats));
    return device::Bytes(bytes.begin(), bytes.end());
  };
  const device::Device opened = or_throw(device::Device::open());
  device::Rig rig(
      opened.context(),
      {.resources = {{16, VK_FORMAT_R32G32B32A32_SFLOAT, device::ImageShape(), true}, {16}},
       .descriptors = {{1, 0, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, VK_SHADER_STAGE_ALL, {1}}},
       .push_constant_bytes = 68,
       .graphics = device::Graphics{.colours = {0}}});
  const std::array<device::Shader, 2> shaders = {
      {{VK_SHADER_STAGE_VERTEX_BIT, vertex}, {VK_SHADER_STAGE_FRAGMENT_BIT, fragment}}};
  const device::Launch launch = {rig.compile(shaders), std::nullopt, 3};
  std::vector<float> floats(16, 1);
  floats.push_back(0.5);
  const device::Outputs outputs =
      rig.run({{device::Bytes(16), bytes_of({0, 0, 1, 0})}, bytes_of(floats)}, {&launch, 1});
  floats.resize(4);
  std::memcpy(floats.data(), outputs[0].data(), 16);
  return floats;
}

Reflection reflection_of(const Words& words) {
  return or_throw(reflect(or_throw(Module::read(as_bytes(words)))));
}

TEST(Examples, FogIsDrawnAndReflected) {
  const TempDir dir;
  write_words(dir / "v.spv", depth_vertex_shader());
  write_words(dir / "f.spv", tinted_fragment_shader());
  const Finished done = run_program({EXAMPLE_FOG, dir / "v.spv", dir / "f.spv"});
  ASSERT_EQ(done.status, 0) << done.err;
  const Words fragment = read_words(dir / "f.spv");
  const float seen = std::exp(-1.0F);
  EXPECT_THAT(draw_pixel(read_words(dir / "v.spv"), fragment),
              testing::Pointwise(testing::FloatNear(1e-4F), {seen, seen / 2, 1 - seen, 0.75F}));
  const Reflection found = reflection_of(fragment);
  EXPECT_EQ(found.bindings.back().set, 1U);
  EXPECT_EQ(found.spec_constants.back().name, "least_visibility");
  const auto& pushed = found.types[found.entry_points[0].push_constants.value()].members.back();
  EXPECT_EQ(pushed.name, "fog_density");
  EXPECT_EQ(pushed.offset, 64U);
}

/// Red becomes the product of one of each kind of declaration.
void paint_red(Editor& e, Editor::Value /*instruction*/) {
  const auto real = e.type(Editor::Scalar::Float);
  const auto vec4 = e.type(Editor::Scalar::Float, 4);
  if (!e.is_exit()) return;
  if (e.stage() == ShaderStage::Vertex) {
    const auto pushed = e.load(e.declare_push_constant(64, real));
    return e.store(e.declare_output(5, real, "extra"), pushed);
  }
  auto product = e.declare_constant(7, real, 3);
  EXPECT_EQ(e.declare_constant(7, real, 3), product);
  EXPECT_EQ(e.declare_input(5, real), e.declare_input(5, real));
  for (const auto pointer : {e.declare_input(5, real), e.declare_push_constant(0, real),
                             e.declare_push_constant(64, real), e.declare_push_constant(8, real),
                             e.declare_uniform(1, 0, 8, real)}) {
    product = e.build(spv::OpFMul, real, {product, e.load(pointer)});
  }
  const auto output = e.declare_output(0, vec4);
  e.store(output, e.build(spv::OpCompositeInsert, vec4, {product, e.load(output)}, {0}));
}

TEST(CustomPass, DeclaresAtEveryPlaceApartAndLinked) {
  using enum CustomPass::Place;
  const std::array inputs = {depth_vertex_shader(), tinted_fragment_shader("vulkan1.2")};
  for (const auto place : {First, Middle, Last}) {
    for (const int way : {0, 1, 2, 3}) {
      const Options options = {.level = way % 2 == 0 ? Level::Speed : Level::None,
                               .custom_passes = {{"red", paint_red, place}},
                               .verify_each = true};
      std::vector<Module> stages;
      for (const Words& input : inputs) stages.push_back(or_throw(Module::read(as_bytes(input))));
      if (way < 2) {
        or_throw(link(stages, {.optimizer = options}));
      } else {
        for (Module& stage : stages) or_throw(stage.optimize(options));
        EXPECT_EQ(or_throw(reflect(stages[0])).entry_points[0].outputs.back().name, "extra");
      }
      EXPECT_THAT(draw_pixel(or_throw(stages[0].write()), or_throw(stages[1].write())),
                  ElementsAre(0.75, 0.5, 0, 0.75));
    }
  }
}

/// Sets the vertex stage's output ahead of the shader's own code, and triples the colour.
void preset_and_triple(Editor& e, Editor::Value instruction) {
  const auto vec4 = e.type(Editor::Scalar::Float, 4);
  const auto output = e.declare_output(0, vec4);
  if (e.stage() == ShaderStage::Vertex) {
    if (e.inspect(instruction).opcode == spv::OpSGreaterThan)
      e.store(output, e.constant(vec4, 0.5));
  } else if (e.is_exit()) {
    e.store(output, e.build(spv::OpFMul, vec4, {e.load(output), e.constant(vec4, 3)}));
  }
}

TEST(CustomPass, WhatItAddsIsPartOfTheShaderToLinkingAndToState) {
  const std::array inputs = {compile_glsl(R"(#version 450
layout(location = 0) out vec4 tint;
void main() {
  gl_Position = vec4(gl_VertexIndex == 1 ? 3 : -1, gl_VertexIndex == 2 ? 3 : -1, 0, 1);
  if (gl_VertexIndex > gl_InstanceIndex + 5) tint = vec4(0);
})",
                                          "vert", "vulkan1.1"),
                             tinted_fragment_shader()};
  for (const auto place : {CustomPass::Place::First, CustomPass::Place::Middle}) {
    for (const int way : {0, 1, 2, 3, 4, 5}) {
      PipelineOptions options = {.link = way < 4};
      options.optimizer = {.level = way / 2 == 1 ? Level::None : Level::Speed,
                           .custom_passes = {{"mine", preset_and_triple, place}},
                           .verify_each = true};
      if (way % 2 == 1) options.state.emplace().color_output.clamp_fragment_color = true;
      std::vector<Module> stages;
      for (const Words& input : inputs) stages.push_back(or_throw(Module::read(as_bytes(input))));
      or_throw(compile(stages, options));
      EXPECT_THAT(draw_pixel(or_throw(stages[0].write()), or_throw(stages[1].write())),
                  testing::Each(options.state ? 1.0F : 1.5F))
          << way;
    }
  }
}

Result<Words> at_exits(const Words& input, const std::function<void(Editor&)>& declare) {
  const auto visit = [&](Editor& e, Editor::Value /*instruction*/) {
    if (e.is_exit()) declare(e);
  };
  return optimize(as_bytes(input), {.strip_debug = true, .custom_passes = {{"mine", visit}}});
}

TEST(CustomPass, DeclaresStorageAndImages) {
  const auto count_twice = [](Editor& e) {
    const auto uint = e.type(Editor::Scalar::Uint);
    for (int i = 0; i < 2; ++i) {
      const auto counter = e.declare_storage(0, 0, 4, uint, "counter");
      e.store(counter, e.build(spv::OpIAdd, uint, {e.load(counter), e.constant(uint, 1)}));
    }
    e.declare_storage(0, 0, 8, e.build(spv::OpTypeRuntimeArray, 0, {uint}));
    e.declare_storage(0, 0, 8, e.build(spv::OpTypeRuntimeArray, 0, {uint}));
    e.declare_binding(2, 1, e.build(spv::OpTypeSampler, 0, {}));
  };
  for (const char* env : {"vulkan1.0", "vulkan1.3"}) {
    const Words input = compile_glsl("#version 450\nvoid main() {}", "comp", env);
    const Words output = or_throw(at_exits(input, count_twice));
    EXPECT_EQ(validation_error(output, env), "");
    EXPECT_THAT(disassemble(output), testing::Not(HasSubstr("counter")));
    EXPECT_EQ(reflection_of(output).bindings.size(), 2U);
    EXPECT_THAT(*or_throw(device::Device::open()).run_compute(output, {{1, 5, 1}}),
                ElementsAre(1, 7, 1));
  }
}

TEST(CustomPass, ABuiltInBringsWhatVulkanAsksFor) {
  const Words output = or_throw(at_exits(tinted_fragment_shader(), [](Editor& e) {
    const auto real = e.type(Editor::Scalar::Float);
    const auto depth = e.declare_built_in(spv::StorageClassOutput, spv::BuiltInFragDepth, real);
    e.store(depth, e.constant(real, 0.5));
  }));
  EXPECT_EQ(validation_error(output), "");
  EXPECT_THAT(disassemble(output), HasSubstr("DepthReplacing"));
}

TEST(CustomPass, FindsEachOfTheVariablesAtABinding) {
  const Words input = compile_glsl(R"(#version 460
#extension GL_EXT_mesh_shader : require
layout(binding = 0) uniform texture2D image;
layout(binding = 0) uniform sampler plain;
layout(binding = 1) buffer A { uint word; };
layout(binding = 1) buffer B { float number; };
void main() {
  number = textureLod(sampler2D(image, plain), vec2(word), 0).x;
  EmitMeshTasksEXT(word, 1, 1);
})",
                                   "task", "vulkan1.3");
  int exits = 0;
  const Words output = or_throw(at_exits(input, [&](Editor& e) {
    ++exits;
    e.declare_binding(0, 0, e.build(spv::OpTypeSampler, 0, {}));
    e.declare_storage(0, 1, 0, e.type(Editor::Scalar::Float));
    e.declare_storage(0, 1, 0, e.type(Editor::Scalar::Uint));
  }));
  EXPECT_EQ(exits, 1);
  EXPECT_EQ(validation_error(output, "vulkan1.3"), "");
}

TEST(CustomPass, AClashIsAnError) {
  const auto real = [](Editor& e, std::uint32_t lanes = 1) {
    return e.type(Editor::Scalar::Float, lanes);
  };
  const std::vector<std::pair<std::function<void(Editor&)>, std::string>> cases = {
      {[&](Editor& e) { e.declare_input(0, real(e)); }, "the pass mine: Location 0 is taken"},
      {[&](Editor& e) { e.declare_input(0, real(e, 4), "", true); }, "Location 0 is taken"},
      {[&](Editor& e) { e.declare_push_constant(0, real(e, 2)); }, "offset 0 is taken"},
      {[&](Editor& e) { e.declare_push_constant(4, real(e, 4)); }, "a multiple of 16"},
      {[&](Editor& e) { e.declare_uniform(0, 1, 0, real(e)); }, "set 0, binding 1 is taken"},
      {[&](Editor& e) {
         e.declare_uniform(0, 2, 0, real(e));
         e.declare_storage(0, 2, 0, real(e));
       },
       "set 0, binding 2 is taken"},
      {[&](Editor& e) { e.declare_constant(3, real(e), 1); }, "constant 3 is taken"},
      {[&](Editor& e) { e.declare_binding(0, 5, real(e)); }, "an image or a sampler"},
      {[&](Editor& e) { e.declare_output(1, e.type(Editor::Scalar::Bool)); }, "32-bit numbers"},
      {[&](Editor& e) { e.declare_output(1, e.constant(real(e), 1)); }, "is not a type"},
      {[&](Editor& e) { e.load(e.constant(real(e), 1)); }, "is not a value"},
  };
  const Words input = tinted_fragment_shader();
  for (const auto& [declare, message] : cases) {
    const Result<Words> output = at_exits(input, declare);
    ASSERT_FALSE(output) << message;
    EXPECT_THAT(output.error().message, HasSubstr(message));
  }
}

TEST(CustomPass, AnInputThatNoStageWritesDoesNotLink) {
  const auto only_fragment = [](Editor& e, Editor::Value instruction) {
    if (e.stage() == ShaderStage::Fragment) paint_red(e, instruction);
  };
  std::vector<Module> stages;
  for (const Words& input : {depth_vertex_shader(), tinted_fragment_shader()})
    stages.push_back(or_throw(Module::read(as_bytes(input))));
  const auto linked = link(stages, {.optimizer = {.custom_passes = {{"red", only_fragment}}}});
  ASSERT_FALSE(linked);
  EXPECT_THAT(linked.error().message, HasSubstr("reads float at Location 5"));
}

}  // namespace
}  // namespace sinter::test
