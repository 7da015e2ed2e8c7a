// Structured control flow at the edge of validity.
//
//     valid/      spirv-val accepts it
//     lenient/    some spirv-val rejects it, but its meaning is plain, so Sinter writes it validly
//     invalid/    spirv-val and Sinter both reject it
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "sinter/sinter.hpp"
#include "tests/support/files.hpp"
#include "tests/support/spirv.hpp"

namespace sinter::test {
namespace {

namespace fs = std::filesystem;

class Valid : public testing::TestWithParam<fs::path> {};
class Invalid : public testing::TestWithParam<fs::path> {};

TEST_P(Valid, GivesValidOutput) {
  const Words input = assemble(read_file(GetParam()));
  std::vector levels = {Level::None, Level::Speed};
  if (GetParam().parent_path().filename() == "valid") {
    ASSERT_EQ(validation_error(input), "");
    // This level may give back its input, if that is smaller.
    levels.push_back(Level::Size);
  }
  for (const Level level : levels) {
    // The second round reads the writer's own layout.
    Words words = input;
    for (int round = 0; round < 2; ++round) {
      const Result<Words> output = optimize(as_bytes(words), {.level = level, .verify_each = true});
      ASSERT_TRUE(output) << output.error().message;
      words = *output;
      ASSERT_EQ(validation_error(words), "") << disassemble(words);
    }
  }
}

TEST_P(Valid, SurvivesBeingText) {
  const std::string text = Module::read(as_bytes(assemble(read_file(GetParam()))))->print();
  Result<Module> parsed = Module::parse(text);
  ASSERT_TRUE(parsed) << parsed.error().message << "\n" << text;
  EXPECT_EQ(parsed->print(), text);
  EXPECT_EQ(validation_error(*parsed->write()), "") << text;
}

TEST_P(Invalid, IsRefusedWithTheBlockAtFault) {
  const Words input = assemble(read_file(GetParam()));
  ASSERT_NE(validation_error(input), "");
  const Result<Module> module = Module::read(as_bytes(input));
  ASSERT_FALSE(module) << module->print();
  EXPECT_EQ(module.error().kind, ErrorKind::InvalidInput);
  EXPECT_THAT(module.error().message, testing::ContainsRegex("block [0-9]+"));
}

std::string test_name(const testing::TestParamInfo<fs::path>& info) {
  std::string name = info.param.stem().string();
  std::ranges::replace(name, '-', '_');
  return name;
}

INSTANTIATE_TEST_SUITE_P(ControlFlow, Valid,
                         testing::ValuesIn(find_files(SINTER_TEST_DIR "/valid", ".spvasm")),
                         test_name);
INSTANTIATE_TEST_SUITE_P(Lenient, Valid,
                         testing::ValuesIn(find_files(SINTER_TEST_DIR "/lenient", ".spvasm")),
                         test_name);
INSTANTIATE_TEST_SUITE_P(ControlFlow, Invalid,
                         testing::ValuesIn(find_files(SINTER_TEST_DIR "/invalid", ".spvasm")),
                         test_name);

}  // namespace
}  // namespace sinter::test
