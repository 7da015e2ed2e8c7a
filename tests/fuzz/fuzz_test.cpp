// Replays what the fuzzers once found, and their seeds, through the same checks.
#include <gtest/gtest.h>

#include "seeds.hpp"
#include "sinter/sinter.hpp"
#include "targets.hpp"
#include "tests/support/files.hpp"
#include "tests/support/spirv.hpp"

namespace sinter::fuzz {
namespace {

const std::filesystem::path kFolder = SINTER_TEST_DIR;

void check_every_way(std::span<const std::byte> spirv, const std::string& name) {
  for (const Options& options : option_sets()) EXPECT_EQ(check_spirv(spirv, options), "") << name;
}

TEST(Regressions, Spirv) {
  const auto paths = test::find_files(kFolder / "regressions", ".spv");
  ASSERT_FALSE(paths.empty());
  for (const auto& path : paths) {
    const std::string bytes = test::read_file(path);
    check_every_way(std::as_bytes(std::span(bytes)), path.string());
  }
}

TEST(Regressions, Text) {
  const auto paths = test::find_files(kFolder / "regressions", ".txt");
  ASSERT_FALSE(paths.empty());
  for (const auto& path : paths) EXPECT_EQ(check_text(test::read_file(path)), "") << path;
}

TEST(Seeds, PassBothChecks) {
  const auto seeds = compile_seeds(kFolder / "seeds");
  ASSERT_FALSE(seeds.empty());
  for (const auto& [name, spirv] : seeds) {
    check_every_way(test::as_bytes(spirv), name);
    // An old glslang's debug information can be invalid.
    if (!test::validation_error(spirv).empty()) continue;
    const auto module = Module::read(test::as_bytes(spirv));
    ASSERT_TRUE(module) << name << ": " << module.error().message;
    EXPECT_TRUE(Module::parse(module->print())) << name;
    EXPECT_EQ(check_text(module->print()), "") << name;
  }
}

}  // namespace
}  // namespace sinter::fuzz
