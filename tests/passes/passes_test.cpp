// Runs every case of the .sir files in this folder. See README.md.
#include "pipeline/passes.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <optional>

#include "ir/compact.hpp"
#include "ir/verifier.hpp"
#include "spirv/writer.hpp"
#include "tests/passes/case_file.hpp"
#include "tests/passes/scaffold.hpp"
#include "tests/support/spirv.hpp"
#include "text/parser.hpp"
#include "text/printer.hpp"
#ifndef SINTER_TEST_WITHOUT_DEVICE
#include "device/device.hpp"
#endif

namespace sinter::test {
namespace {

#ifndef SINTER_TEST_WITHOUT_DEVICE
constexpr std::size_t kBufferWords = 256;

Words words_of(const std::vector<std::string>& texts) {
  Words words;
  for (const std::string& text : texts) {
    words.push_back(static_cast<std::uint32_t>(std::stoll(text, nullptr, 0)));
  }
  return words;
}
#endif

Options options_of(const PassCase& test) {
  Options options;
  for (const std::string& word : test.directive("options")) {
    if (word == "size") {
      options.level = Level::Size;
    } else if (word == "prune") {
      options.prune_unused = true;
    } else if (word == "freeze") {
      options.freeze_specialization = true;
    } else if (word == "demote" || word == "terminate") {
      options.discard = word == "demote" ? Discard::Demote : Discard::Terminate;
    } else if (word.starts_with("push+")) {
      const std::size_t equals = word.find('=');
      options.uniforms.push_back(
          {.name = word.substr(0, equals), .numbers = {std::stod(word.substr(equals + 1))}});
    } else if (const std::size_t equals = word.find('='); equals != std::string::npos) {
      options.specializations.push_back({static_cast<std::uint32_t>(std::stoul(word)),
                                         std::int64_t{std::stoll(word.substr(equals + 1))}});
    } else {
      ADD_FAILURE() << "unknown option " << word;
    }
  }
  return options;
}

class Pass : public testing::TestWithParam<PassCase> {
 protected:
#ifdef SINTER_TEST_WITHOUT_DEVICE
  static void expect_valid_and_right(const Words& spirv) {
    ASSERT_EQ(validation_error(spirv, scaffold_env(GetParam().source)), "");
  }
#else
  static inline std::optional<device::Device> shared_device;

  static void SetUpTestSuite() {
    auto opened = device::Device::open();
    ASSERT_TRUE(opened) << opened.error().message;
    shared_device = *std::move(opened);
  }
  static void TearDownTestSuite() { shared_device.reset(); }

  static void expect_valid_and_right(const Words& spirv) {
    ASSERT_EQ(validation_error(spirv, scaffold_env(GetParam().source)), "") << disassemble(spirv);
    const Words expected = words_of(GetParam().directive("expect"));
    if (expected.empty()) return;
    Words buffer = words_of(GetParam().directive("input"));
    buffer.resize(kBufferWords);
    ASSERT_TRUE(shared_device);
    Result<Words> result = shared_device->run_compute(spirv, buffer);
    ASSERT_TRUE(result) << result.error().message;
    result->resize(expected.size());
    EXPECT_EQ(*result, expected) << disassemble(spirv);
  }
#endif

  static void expect_sound(const std::string& text) {
    ir::Module module;
    text::parse(text, module);
    EXPECT_EQ(text::print(module), text);
    const Words spirv = spirv::write(module);
    EXPECT_EQ(validation_error(spirv, scaffold_env(GetParam().source)), "") << text;
  }
};

TEST_P(Pass, Gives) {
  const PassCase& test = GetParam();
  for (const std::string& year : test.directive("needs")) {
    if (spirv_tools_year() < std::stoi(year)) GTEST_SKIP() << "it needs newer tools";
  }
  const std::string source = add_scaffold(test.source);
  {
    SCOPED_TRACE("before any pass");
    ir::Module original;
    text::parse(source, original);
    ASSERT_NO_FATAL_FAILURE(expect_valid_and_right(spirv::write(original)));
  }

  ir::Module module;
  text::parse(source, module);
  const std::string before = text::print(module);
  ASSERT_FALSE(test.directive("run").empty());
  for (const std::string& name : test.directive("run")) {
    SCOPED_TRACE("after " + name);
    const pipeline::PassCall call(name);
    call(module, options_of(test));
    ASSERT_NO_THROW(ir::verify(module)) << text::print(module);
    expect_sound(text::print(module));
  }

  const std::string after = text::print(module);
  EXPECT_EQ(text::print(ir::compact(module)), after);
  expect_or_bless(test, after == before ? "unchanged\n" : remove_scaffold(test.source, after));
  expect_valid_and_right(spirv::write(module));
}

INSTANTIATE_TEST_SUITE_P(Passes, Pass, testing::ValuesIn(find_cases(/*of_stages=*/false)),
                         test_name);

TEST(Passes, EachHasACase) {
  std::vector<std::string> tested;
  for (const PassCase& test : find_cases(/*of_stages=*/false)) {
    for (const std::string& name : test.directive("run"))
      tested.emplace_back(pipeline::PassCall(name).name());
  }
  for (const auto passes : {pipeline::all_passes(), pipeline::requested_passes()}) {
    for (const pipeline::Pass& pass : passes) {
      EXPECT_NE(std::ranges::count(tested, pass.name), 0) << pass.name;
    }
  }
}

}  // namespace
}  // namespace sinter::test
