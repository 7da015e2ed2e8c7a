// Every .comp and .spvasm file below this folder is a compute shader with a known answer.
//
// It gets a storage buffer of 256 zeroed words at set 0, binding 0, whose start holds the words of
// its `input:` comment, and runs as one workgroup. The buffer, less its trailing zeros, must then
// equal the words of its `expect:` comment. Older drivers get those in needs-mesa-26/ wrong.
// The optimised shader must not have the text of a `leaves no:` comment in its disassembly.
#include <gtest/gtest.h>

#include <algorithm>
#include <optional>
#include <sstream>

#include "device/device.hpp"
#include "sinter/sinter.hpp"
#include "tests/support/driver.hpp"
#include "tests/support/files.hpp"
#include "tests/support/spirv.hpp"

namespace sinter::test {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kBufferWords = 256;

std::vector<fs::path> all_cases() {
  auto paths = find_files(SINTER_TEST_DIR, ".comp");
  std::ranges::copy(find_files(SINTER_TEST_DIR, ".spvasm"), std::back_inserter(paths));
  return paths;
}

std::optional<std::string> line_after(const std::string& text, const std::string& label) {
  const std::size_t start = text.find(label);
  if (start == std::string::npos) return std::nullopt;
  return text.substr(start, text.find('\n', start) - start).substr(label.size());
}

Words words_after(const std::string& text, const std::string& label) {
  const std::optional<std::string> found = line_after(text, label);
  if (!found) throw std::runtime_error("the case has no " + label + " line");
  std::istringstream line(*found);
  Words words;
  for (std::string word; line >> word;) {
    words.push_back(static_cast<std::uint32_t>(std::stoll(word, nullptr, 0)));
  }
  return words;
}

Words without_trailing_zeros(Words words) {
  while (!words.empty() && words.back() == 0) words.pop_back();
  return words;
}

class Case : public testing::TestWithParam<fs::path> {
 protected:
  static void SetUpTestSuite() {
    auto opened = device::Device::open();
    ASSERT_TRUE(opened) << opened.error().message;
    shared_device = *std::move(opened);
  }
  static void TearDownTestSuite() { shared_device.reset(); }

  void SetUp() override {
    ASSERT_TRUE(shared_device);
    if (GetParam().parent_path().filename() == "needs-mesa-26" && has_old_mesa()) {
      GTEST_SKIP() << GetParam().filename() << " needs Mesa 26";
    }
    text_ = read_file(GetParam());
    spirv_ = GetParam().extension() == ".comp" ? compile_glsl(text_) : assemble(text_);
  }

  void expect_answer(const Words& spirv) const {
    ASSERT_EQ(validation_error(spirv), "") << disassemble(spirv);
    Words buffer = words_after(text_, "input:");
    buffer.resize(kBufferWords);
    const auto result = shared_device->run_compute(spirv, buffer);
    ASSERT_TRUE(result) << result.error().message;
    EXPECT_EQ(without_trailing_zeros(*result), words_after(text_, "expect:")) << disassemble(spirv);
  }

  void expect_answer_at(Level level) const {
    const auto output = optimize(as_bytes(spirv_), {.level = level, .verify_each = true});
    ASSERT_TRUE(output) << output.error().message;
    expect_answer(*output);
    const std::optional<std::string> gone = line_after(text_, "leaves no: ");
    if (gone && level == Level::Speed) {
      EXPECT_EQ(disassemble(*output).find(*gone), std::string::npos) << disassemble(*output);
    }
  }

  const Words& spirv() const { return spirv_; }

 private:
  static inline std::optional<device::Device> shared_device;
  std::string text_;
  Words spirv_;
};

TEST_P(Case, Original) { expect_answer(spirv()); }
TEST_P(Case, None) { expect_answer_at(Level::None); }
TEST_P(Case, Speed) { expect_answer_at(Level::Speed); }
TEST_P(Case, Size) { expect_answer_at(Level::Size); }

std::string case_name(const testing::TestParamInfo<fs::path>& info) {
  std::string name = info.param.stem().string();
  std::ranges::replace_if(
      name, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  return name;
}

INSTANTIATE_TEST_SUITE_P(Cases, Case, testing::ValuesIn(all_cases()), case_name);

}  // namespace
}  // namespace sinter::test
