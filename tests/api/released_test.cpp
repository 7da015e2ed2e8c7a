// Users keep what a release wrote. Sinter 0.1.0 made the modules and the text in released/ from
// examples/lighting.*, with examples/blend.json and with the two JSON files there. None may change.
#include <gmock/gmock.h>

#include <array>

#include "json/files.hpp"
#include "sinter/pipeline.hpp"
#include "sinter/reflection.hpp"
#include "tests/support/files.hpp"
#include "tests/support/spirv.hpp"

namespace sinter::test {
namespace {

using reflection::Duty;
using Topic = Duty::Topic;

std::string stored(const std::string& name) {
  return read_file(SINTER_TEST_DIR "/released/" + name);
}

Module stored_module(const std::string& name) {
  const std::string bytes = stored(name);
  return *Module::read(std::as_bytes(std::span(bytes)));
}

/// Without their kinds and words.
std::vector<Duty> typed_duties(const Module& module) {
  std::vector<Duty> duties = reflect(module)->duties;
  for (Duty& duty : duties) {
    duty.kind = Duty().kind;
    duty.subject = duty.action = "";
  }
  return duties;
}

TEST(Released, APreambleAndItsStageTellTheirDuties) {
  const std::vector<Duty> expected = {
      {.topic = Topic::PreambleBlock, .set = 0, .binding = 7, .bytes = 84, .stage_flags = 0x11},
      {.topic = Topic::PreambleStorage, .set = 0, .binding = 8},
      {.topic = Topic::RunPreamble},
      {.topic = Topic::PreambleWords, .offset = 0, .words = Words(21, SINTER_WORD_FLOAT)},
      {.topic = Topic::PreambleRead, .set = 0, .binding = 0, .offset = 12, .bytes = 116},
      {.topic = Topic::PreambleRead, .set = 0, .binding = 2, .offset = 0, .bytes = 128}};
  EXPECT_EQ(typed_duties(stored_module("lighting.preamble.spv")), expected);
  Module stage = stored_module("hoisted.vert.spv");
  EXPECT_EQ(typed_duties(stage), expected);
  EXPECT_THAT(hoist_preamble({&stage, 1}, {.binding = 9}).error().message,
              testing::HasSubstr("has a preamble already"));
}

TEST(Released, APreambleRunsOnTheCpu) {
  std::array<float, 32> twos{};
  twos.fill(2);
  const std::array<PreambleEvaluator::Buffer, 2> buffers = {
      {{0, 0, std::as_bytes(std::span(twos))}, {0, 2, std::as_bytes(std::span(twos))}}};
  std::array<float, 21> block{};
  ASSERT_TRUE(PreambleEvaluator::create(stored_module("lighting.preamble.spv"))
                  ->evaluate(buffers, {}, std::as_writable_bytes(std::span(block))));
  // The product of the two matrices.
  EXPECT_EQ(std::ranges::count(block, 16.0F), 16);
}

TEST(Released, LoweredModulesTellTheirDuties) {
  const Duty blend_off = {.topic = Topic::SwitchOff, .name = "blendEnable", .attachment = 0};
  const Module blended = stored_module("blended.frag.spv");
  EXPECT_TRUE(reflect(blended)->entry_points[0].reads_destination);
  EXPECT_EQ(typed_duties(blended), (std::vector<Duty>{{.topic = Topic::InputAttachment,
                                                       .set = 3,
                                                       .binding = 0,
                                                       .attachment = 0,
                                                       .input_attachment_index = 0},
                                                      {.topic = Topic::OrderedAccess},
                                                      blend_off}));
  EXPECT_EQ(
      typed_duties(stored_module("lowered.frag.spv")),
      (std::vector<Duty>{
          {.topic = Topic::Floats, .name = "alphaTest.reference", .constant_id = 9, .count = 1},
          {.topic = Topic::Feature, .name = "fragmentShaderPixelInterlock"},
          {.topic = Topic::Floats,
           .name = "blendConstants",
           .set = 2,
           .binding = 4,
           .offset = 32,
           .count = 4,
           .stage_flags = 0x10},
          {.topic = Topic::UniformBuffer, .set = 2, .binding = 4, .stage_flags = 0x10},
          {.topic = Topic::Feature, .name = "shaderStorageImageExtendedFormats"},
          {.topic = Topic::StorageDestination, .set = 3, .binding = 1, .attachment = 0},
          {.topic = Topic::Feature, .name = "fragmentStoresAndAtomics"},
          {.topic = Topic::NoDepthStencilTests},
          blend_off,
          {.topic = Topic::WriteMask, .attachment = 0, .color_write_mask = 0},
          {.topic = Topic::Format, .name = "R16_UINT", .attachment = 0}}));
}

TEST(Released, TextOpensAsTheModuleThatItWasPrintedFrom) {
  Module parsed = *Module::parse(stored("lowered.vert.sir"));
  EXPECT_EQ(parsed.print(), stored_module("lowered.vert.spv").print());
  EXPECT_EQ(validation_error(*parsed.write()), "");
  EXPECT_EQ(typed_duties(parsed),
            (std::vector<Duty>{{.topic = Topic::Format, .name = "R32_UINT", .location = 2},
                               {.topic = Topic::Feature, .name = "shaderClipDistance"},
                               {.topic = Topic::Floats,
                                .name = "clipping.planes",
                                .offset = 16,
                                .count = 4,
                                .stage_flags = 1},
                               {.topic = Topic::Floats,
                                .name = "clipping.planes",
                                .offset = 32,
                                .first = 4,
                                .count = 4,
                                .stage_flags = 1},
                               {.topic = Topic::SwitchOff, .name = "negativeOneToOne"},
                               {.topic = Topic::FlipFrontFace},
                               {.topic = Topic::MirrorViewports}}));
}

TEST(Released, AnUnknownOrDamagedNoteKeepsItsWords) {
  std::string text = stored("lowered.vert.sir");
  text.replace(text.find("at byte 16"), 10, "at byte 1x");
  const Duty duty = reflect(*Module::parse(text))->duties[2];
  EXPECT_EQ(duty, (Duty{Duty::Kind::Data, "clipping.planes",
                        "4 floats in push constants, at byte 1x, for the vertex stage"}));
}

TEST(Released, StateAsksWhatItDidAndSoDoesItsPrintedForm) {
  const PipelineState state = *json::parse_state(stored("state.json"));
  for (const PipelineState& each : {state, *json::parse_state(json::print(state))}) {
    for (const std::string stage : {"vert", "frag"}) {
      const std::string source = read_file(SINTER_TEST_DIR "/../../examples/lighting." + stage);
      Module module = *Module::read(as_bytes(compile_glsl(source, stage)));
      ASSERT_TRUE(compile({&module, 1}, {.state = each}));
      EXPECT_EQ(reflect(module)->duties,
                reflect(stored_module("lowered." + stage + ".spv"))->duties);
    }
  }
}

TEST(Released, ALayoutOpensAndSoDoesItsPrintedForm) {
  using testing::ElementsAre;
  const PipelineLayout layout = *json::parse_layout(stored("layout.json"));
  for (const PipelineLayout& each : {layout, *json::parse_layout(json::print(layout))}) {
    EXPECT_THAT(each.bindings, ElementsAre(testing::FieldsAre(0, 2, 0x11)));
    EXPECT_THAT(each.push_constant_ranges, ElementsAre(testing::FieldsAre(0x1F, 0, 48)));
  }
}

}  // namespace
}  // namespace sinter::test
