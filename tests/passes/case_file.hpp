// The files of pass tests, which README.md describes.
#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

namespace sinter::test {

struct PassCase {
  std::filesystem::path path;
  std::string name;
  std::string source;
  std::string expected;
  /// What stands ahead of the file's first case.
  std::string preamble;

  /// The words of the comment `// key: ...`, from the case or else from the preamble.
  std::vector<std::string> directive(std::string_view key) const;
};

/// Those that link, lower or hoist the stages of a pipeline, or else all the others.
std::vector<PassCase> find_cases(bool of_stages);
/// Compares `actual` with the expectation or, for `./dev bless`, makes it the expectation.
void expect_or_bless(const PassCase& test, const std::string& actual);

std::string test_name(const testing::TestParamInfo<PassCase>& info);
void PrintTo(const PassCase& test, std::ostream* out);

}  // namespace sinter::test
