#include "tests/passes/case_file.hpp"

#include <algorithm>
#include <cstdlib>
#include <iterator>
#include <sstream>

#include "tests/support/files.hpp"

namespace sinter::test {
namespace {

std::vector<PassCase> read_cases(const std::filesystem::path& path) {
  std::vector<PassCase> cases;
  std::string preamble;
  std::string* part = &preamble;
  std::istringstream lines(read_file(path));
  for (std::string line; std::getline(lines, line);) {
    if (line.ends_with('\r')) line.pop_back();
    if (line.starts_with("=== ")) {
      part = &cases.emplace_back(PassCase{path, line.substr(4), "", "", preamble}).source;
    } else if (line == "---" && !cases.empty()) {
      part = &cases.back().expected;
    } else if (!line.empty()) {
      *part += line + '\n';
    }
  }
  return cases;
}

void bless(const PassCase& test, const std::string& expected) {
  std::string text = test.preamble;
  for (const PassCase& each : read_cases(test.path)) {
    text += "\n=== " + each.name + '\n' + each.source + "---\n";
    text += each.name == test.name ? expected : each.expected;
  }
  write_file(test.path, text);
}

}  // namespace

std::vector<std::string> PassCase::directive(std::string_view key) const {
  const std::string start = "// " + std::string(key) + ":";
  std::istringstream lines(source + preamble);
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with(start)) continue;
    std::istringstream words(line.substr(start.size()));
    return {std::istream_iterator<std::string>(words), {}};
  }
  return {};
}

std::vector<PassCase> find_cases(bool of_stages) {
  std::vector<PassCase> cases;
  for (const auto& path : find_files(SINTER_TEST_DIR, ".sir")) {
    if ((path.parent_path().filename() == "stages") != of_stages) continue;
    std::ranges::copy(read_cases(path), std::back_inserter(cases));
  }
  return cases;
}

void expect_or_bless(const PassCase& test, const std::string& actual) {
  if (std::getenv("SINTER_BLESS") == nullptr) {
    EXPECT_EQ(actual, test.expected) << "If that is right, run ./dev bless";
  } else if (actual != test.expected) {
    bless(test, actual);
  }
}

std::string test_name(const testing::TestParamInfo<PassCase>& info) {
  std::string name = info.param.path.stem().string() + "__" + info.param.name;
  std::ranges::replace(name, '-', '_');
  return name;
}

void PrintTo(const PassCase& test, std::ostream* out) { *out << test.path << ": " << test.name; }

}  // namespace sinter::test
