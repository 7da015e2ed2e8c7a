// What only a caller of sinter.h can do. Every other test reaches it through the C++ headers.
#include <gmock/gmock.h>

#include <array>
#include <string>

#include "sinter/sinter.h"
#include "tests/support/files.hpp"
#include "tests/support/process.hpp"
#include "tests/support/spirv.hpp"

namespace sinter::test {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr const char* kVertex = R"(#version 450
layout(location = 0) in vec4 position;
layout(location = 0) out vec4 tint;
layout(location = 1) out vec4 unread;
void main() { gl_Position = position; tint = position.wzyx; unread = position; })";

constexpr const char* kFragment = R"(#version 450
layout(constant_id = 3) const float kGain = 1;
layout(binding = 0) uniform Light { vec4 direction; } light;
layout(location = 0) in vec4 tint;
layout(location = 0) out vec4 colour;
void main() { vec4 lit = exp(light.direction); colour = tint * kGain * normalize(lit); })";

/// The message, or "" for success.
std::string outcome(const SinterError* error) {
  std::string message = error != nullptr ? error->message : "";
  sinter_free(error);
  return message;
}

class CApi : public testing::Test {
 protected:
  CApi() : stages_{read(kVertex, "vert"), read(kFragment, "frag")} {}
  ~CApi() override {
    for (SinterModule* stage : stages_) sinter_module_destroy(stage);
  }

  static SinterModule* read(const char* glsl, const char* stage) {
    const Words words = compile_glsl(glsl, stage);
    SinterModule* module = nullptr;
    EXPECT_EQ(outcome(sinter_module_read(words.data(), 4 * words.size(), &module)), "");
    return module;
  }

  static std::string assembly(SinterModule* module) {
    const SinterBinary* binary = nullptr;
    EXPECT_EQ(outcome(sinter_module_write(module, &binary)), "");
    const Words words(binary->words, binary->words + binary->word_count);
    sinter_free(binary);
    EXPECT_EQ(validation_error(words), "");
    return disassemble(words);
  }

  SinterModule* fragment() const { return stages_[1]; }

  std::array<SinterModule*, 2> stages_;
};

TEST_F(CApi, ZeroIsEveryDefault) {
  SinterModule* copy = nullptr;
  ASSERT_EQ(outcome(sinter_module_copy(fragment(), &copy)), "");
  const std::string before = assembly(fragment());
  const SinterOptions options = {sizeof options};
  const SinterState state = {sizeof state};
  EXPECT_EQ(outcome(sinter_optimize(fragment(), &options)), "");
  EXPECT_EQ(outcome(sinter_lower(&stages_[1], 1, &state, &options, nullptr)), "");
  EXPECT_EQ(outcome(sinter_optimize(copy, nullptr)), "");
  EXPECT_EQ(assembly(fragment()), assembly(copy));
  EXPECT_NE(assembly(fragment()), before);
  sinter_module_destroy(copy);
}

TEST_F(CApi, StructsMayBeOlderOrNewer) {
  SinterOptions older = {
      .struct_size = offsetof(SinterOptions, discard), .strip_debug = true, .discard = 99};
  EXPECT_EQ(outcome(sinter_optimize(fragment(), &older)), "");
  EXPECT_THAT(assembly(fragment()), Not(HasSubstr("OpName")));

  struct {
    SinterOptions known;
    std::uint64_t later;
  } newer = {{sizeof newer}, 0};
  EXPECT_EQ(outcome(sinter_optimize(fragment(), &newer.known)), "");
  newer.later = 1;
  EXPECT_THAT(outcome(sinter_optimize(fragment(), &newer.known)), HasSubstr("later release"));
  older.struct_size = 0;
  EXPECT_THAT(outcome(sinter_optimize(fragment(), &older)), HasSubstr("struct_size is not set"));
}

TEST_F(CApi, BadArgumentsAreErrors) {
  SinterModule* module = fragment();
  const SinterError* error = sinter_module_read("junk", 4, &module);
  ASSERT_NE(error, nullptr);
  EXPECT_EQ(error->kind, SINTER_ERROR_INVALID_INPUT);
  EXPECT_EQ(module, nullptr);
  sinter_free(error);

  EXPECT_EQ(outcome(sinter_module_read(nullptr, 4, &module)), "spirv is NULL");
  EXPECT_EQ(outcome(sinter_optimize(nullptr, nullptr)), "a module is NULL");
  EXPECT_EQ(outcome(sinter_module_write(fragment(), nullptr)), "the place for the result is NULL");
  EXPECT_EQ(outcome(sinter_lower(stages_.data(), 2, nullptr, nullptr, nullptr)), "state is NULL");
  const auto optimize = [&](SinterOptions options) {
    options.struct_size = sizeof options;
    return outcome(sinter_optimize(fragment(), &options));
  };
  EXPECT_EQ(optimize({.level = 3}), "there is no such level");
  EXPECT_THAT(optimize({.specialization_count = 1}), HasSubstr("an array is NULL"));
  const SinterPass* const missing = nullptr;
  EXPECT_THAT(optimize({.custom_passes = &missing, .custom_pass_count = 1}),
              HasSubstr("needs a name"));
  const std::array twice = {fragment(), fragment()};
  EXPECT_THAT(outcome(sinter_link(twice.data(), 2, nullptr, nullptr)), HasSubstr("given twice"));
  EXPECT_EQ(sinter_find_format("R8_UNKNOWN"), 0U);
  EXPECT_STREQ(sinter_built_in_name(0x7FFF0000), "");
}

TEST_F(CApi, TellsTheCallerOfEachPass) {
  std::string passes;
  const SinterOptions options = {
      .struct_size = sizeof options,
      .pass_limit = {true, 2},
      .after_pass =
          [](void* user, const SinterPassReport* report, const SinterModule* /*module*/) {
            static_cast<std::string*>(user)->append(report->name).append(" ");
          },
      .user = &passes};
  EXPECT_EQ(outcome(sinter_optimize(fragment(), &options)), "");
  EXPECT_EQ(passes, "shrink-callees inline ");
}

TEST_F(CApi, SpecialisesLowersLinksHoistsAndReflects) {
  const SinterDestination destination = {.struct_size = sizeof destination, .set = 1};
  const SinterAttachment attachment = {.struct_size = sizeof attachment,
                                       .format = sinter_find_format("R8G8B8A8_UNORM"),
                                       .color_write_mask = 0x7,
                                       .destination = &destination};
  const SinterState state = {.struct_size = sizeof state, .attachments = {&attachment}};
  const SinterLoweredState* lowered = nullptr;
  ASSERT_EQ(outcome(sinter_lower(stages_.data(), 2, &state, nullptr, &lowered)), "");
  EXPECT_TRUE(lowered->attachments[0]->reads_destination);
  EXPECT_EQ(lowered->attachments[1], nullptr);
  sinter_free(lowered);

  const SinterSpecialization gain = {.id = 3, .value = {0x40400000}};
  const SinterOptions optimizer = {
      .struct_size = sizeof optimizer, .specializations = &gain, .specialization_count = 1};
  const SinterPreambleOptions hoist = {.struct_size = sizeof hoist, .set = 2, .for_cpu = true};
  const SinterLinkOptions options = {
      .struct_size = sizeof options, .optimizer = &optimizer, .preamble = &hoist};
  const SinterLinked* linked = nullptr;
  ASSERT_EQ(outcome(sinter_link(stages_.data(), 2, &options, &linked)), "");
  EXPECT_EQ(linked->interfaces[0]->locations_before, 2U);
  EXPECT_EQ(linked->interfaces[0]->locations_after, 1U);
  ASSERT_NE(linked->preamble, nullptr);
  SinterEvaluator* evaluator = nullptr;
  EXPECT_EQ(outcome(sinter_evaluator_create(linked->preamble->shader, &evaluator)), "");
  sinter_module_destroy(linked->preamble->shader);
  sinter_free(linked);

  // Each lane of the direction is 0.5, and the gain may be hoisted with it.
  const std::array<float, 4> light{};
  const SinterBuffer buffer = {0, 0, light.data(), sizeof light};
  std::vector<float> block(sinter_evaluator_block_bytes(evaluator) / 4);
  EXPECT_EQ(
      outcome(sinter_evaluate(evaluator, &buffer, 1, nullptr, 0, block.data(), 4 * block.size())),
      "");
  EXPECT_THAT(block, testing::Contains(testing::AnyOf(0.5F, 1.5F)));
  sinter_evaluator_destroy(evaluator);

  const SinterReflection* reflection = nullptr;
  ASSERT_EQ(outcome(sinter_reflect(fragment(), &reflection)), "");
  EXPECT_STREQ(sinter_execution_model_name(reflection->entry_points[0]->execution_model),
               "Fragment");
  EXPECT_TRUE(reflection->entry_points[0]->reads_destination);
  EXPECT_EQ(reflection->spec_constant_count, 0U);
  EXPECT_NE(reflection->duty_count, 0U);
  sinter_free(reflection);
  EXPECT_THAT(assembly(fragment()), Not(HasSubstr("Normalize")));
}

TEST(Examples, TheCProgramOptimises) {
  const TempDir dir;
  write_words(dir / "in.spv", compile_glsl(kFragment, "frag"));
  const Finished run = run_program({EXAMPLE_OPTIMIZE, dir / "in.spv", dir / "out.spv"});
  EXPECT_EQ(run.status, 0) << run.err;
  EXPECT_THAT(run.out, HasSubstr(sinter_version()));
  const Words output = read_words(dir / "out.spv");
  EXPECT_EQ(validation_error(output), "");
  EXPECT_LT(output.size(), read_words(dir / "in.spv").size());
}

TEST(Examples, TheVariantIsSpecialisedAndLowered) {
  const TempDir dir;
  write_words(dir / "in.spv",
              compile_glsl(read_file(SINTER_TEST_DIR "/../../examples/lighting.frag"), "frag"));
  const Finished run = run_program(
      {"bash", "-c", R"("$0" < "$1/in.spv" > "$1/out.spv")", EXAMPLE_VARIANTS, dir.path()});
  EXPECT_EQ(run.err, "input attachment 0\n");
  const Words output = read_words(dir / "out.spv");
  EXPECT_EQ(validation_error(output), "");
  EXPECT_THAT(disassemble(output), HasSubstr("OpBitwiseXor"));
  EXPECT_THAT(disassemble(output), Not(HasSubstr("SpecId")));
}

}  // namespace
}  // namespace sinter::test
