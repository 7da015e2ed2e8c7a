// The files of pass tests, which README.md describes.
#pragma once

#include <filesystem>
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

std::vector<PassCase> read_cases(const std::filesystem::path& path);
/// Rewrites the file of `test` with a new expectation for it.
void bless(const PassCase& test, const std::string& expected);

}  // namespace sinter::test
