#include <gmock/gmock.h>

#include "sinter/pipeline.hpp"
#include "sinter/reflection.hpp"
#include "tests/support/files.hpp"
#include "tests/support/process.hpp"
#include "tests/support/spirv.hpp"

namespace sinter::test {
namespace {

using testing::HasSubstr;
using testing::Not;

/// The parameter is whether to link.
class Compile : public testing::TestWithParam<bool> {
 protected:
  Compile() {
    add("vert", R"(layout(constant_id = 1) const float kScale = 1;
                   layout(location = 0) in vec4 position;
                   void main() { gl_Position = position * kScale; })");
    add("frag", R"(layout(constant_id = 1) const float kScale = 1;
                   layout(constant_id = 2) const float kBias = 1;
                   layout(location = 0) out vec4 colour;
                   void main() { colour = gl_FragCoord * kScale + kBias; })");
  }

  /// The error, if any.
  std::string run(PipelineOptions options) {
    options.link = GetParam();
    const Result<CompiledPipeline> compiled = compile(stages_, options);
    return compiled ? "" : compiled.error().message;
  }

  std::string assembly(std::size_t stage) {
    const Words words = *stages_[stage].write();
    EXPECT_EQ(validation_error(words), "");
    return disassemble(words);
  }

 private:
  void add(const char* stage, const std::string& glsl) {
    stages_.push_back(*Module::read(as_bytes(compile_glsl("#version 450\n" + glsl, stage))));
  }

  std::vector<Module> stages_;
};

TEST_P(Compile, ASharedValueGoesToTheStagesThatHaveTheConstant) {
  EXPECT_EQ(run({.optimizer = {.specializations = {{1U, 37.0}, {"kBias", 41.0}}}}), "");
  EXPECT_THAT(assembly(0), HasSubstr(" 37\n"));
  EXPECT_THAT(assembly(1), AllOf(HasSubstr(" 37\n"), HasSubstr(" 41\n"), Not(HasSubstr("SpecId"))));
}

TEST_P(Compile, AConstantIsFoundByNameBeforeNamesAreStripped) {
  EXPECT_EQ(run({.optimizer = {.strip_debug = true, .specializations = {{"kBias", 41.0}}}}), "");
  EXPECT_THAT(assembly(1), AllOf(HasSubstr(" 41\n"), Not(HasSubstr("OpName"))));
}

TEST_P(Compile, AStagesOwnValueWinsAndMayBeForNothing) {
  EXPECT_EQ(run({.optimizer = {.specializations = {{1U, 37.0}}},
                 .stages = {{.specializations = {{1U, 43.0}, {2U, 47.0}}}}}),
            "");
  EXPECT_THAT(assembly(0), AllOf(HasSubstr(" 43\n"), Not(HasSubstr(" 37\n"))));
  EXPECT_THAT(assembly(1), AllOf(HasSubstr(" 37\n"), HasSubstr("SpecId 2")));
}

TEST_P(Compile, ASharedValueForNoStageIsAnErrorUnlessIgnored) {
  EXPECT_EQ(run({.optimizer = {.specializations = {{9U, 1.0}}, .ignore_missing = true}}), "");
  EXPECT_EQ(run({.optimizer = {.specializations = {{9U, 1.0}}}}),
            "there is no specialisation constant 9");
}

TEST_P(Compile, AValueReachesAConstantThatLoweringAdds) {
  PipelineState state;
  state.rasterization.flip_y = {.from = state::Value::From::SpecializationConstant,
                                .constant_id = 9};
  EXPECT_EQ(run({.optimizer = {.specializations = {{9U, 480.0}}}, .state = state}), "");
  EXPECT_THAT(assembly(1), AllOf(HasSubstr(" 480\n"), Not(HasSubstr("SpecId 9"))));
}

TEST_P(Compile, ErrorsNameTheStageOrTheState) {
  EXPECT_EQ(run({.stages = {{}, {.label = "b.frag", .passes = {"polish"}}}}),
            "b.frag: no pass is named polish");
  EXPECT_EQ(run({.stages = {{}, {}, {}}}), "there are options for more stages than modules");
  PipelineState state;
  state.color_output.rasterization_samples = 3;
  EXPECT_THAT(run({.state = state, .state_label = "s.json"}),
              testing::StartsWith("s.json: rasterizationSamples"));
}

INSTANTIATE_TEST_SUITE_P(ApartAndLinked, Compile, testing::Bool());

TEST(Examples, ThePipelineIsLinkedAndItsBlockFilled) {
  const TempDir dir;
  for (const std::string stage : {"vert", "frag"}) {
    const std::string source = read_file(SINTER_TEST_DIR "/../../examples/lighting." + stage);
    write_words(dir / stage, compile_glsl(source, stage));
  }
  const Finished run = run_program({EXAMPLE_PIPELINE, dir / "vert", dir / "frag"});
  EXPECT_EQ(run.err, "");
  // The product of the two matrices.
  EXPECT_THAT(run.out, HasSubstr("6 0 0 0 0 6 0 0 0 0 6 0 0 0 0 6 "));
  const Words vertex = read_words(dir / "vert");
  EXPECT_EQ(validation_error(vertex) + validation_error(read_words(dir / "frag")), "");
  EXPECT_THAT(disassemble(vertex), AllOf(HasSubstr("Binding 7"), Not(HasSubstr("%tangent"))));
}

}  // namespace
}  // namespace sinter::test
