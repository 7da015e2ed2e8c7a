// Every file in modules/ is a valid shader, in GLSL or assembly, that must stay valid and keep its
// interface. Its comments may say more:
//
//     env: vulkan1.1    the target, if not Vulkan 1.3
//     needs: 2024       the year of the oldest Khronos tools that know its features
//     has: TEXT         the optimised module's disassembly holds TEXT
//     lacks: TEXT       it does not
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <set>
#include <sstream>

#include "tests/spirv/binary.hpp"
#include "tests/spirv/forms.hpp"
#include "tests/support/files.hpp"

namespace sinter::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

std::vector<fs::path> all_modules() {
  std::vector<fs::path> paths(fs::directory_iterator(SINTER_TEST_DIR "/modules"), {});
  std::ranges::sort(paths);
  return paths;
}

std::set<std::pair<spv::Op, Words>> requirements_of(const Words& module) {
  std::set<std::pair<spv::Op, Words>> result;
  for (const auto& [op, operands] : instructions_of(module)) {
    if (op == spv::OpCapability || op == spv::OpExtension) result.emplace(op, operands);
  }
  return result;
}

/// The decorations that an application or another stage sees, without their targets.
std::multiset<Words> interface_of(const Words& module) {
  const std::set<std::uint32_t> seen = {
      spv::DecorationBinding,   spv::DecorationSpecId,  spv::DecorationLocation,
      spv::DecorationComponent, spv::DecorationBuiltIn, spv::DecorationInputAttachmentIndex};
  std::multiset<Words> result;
  for (const auto& [op, operands] : instructions_of(module)) {
    if (op != spv::OpDecorate && op != spv::OpMemberDecorate) continue;
    const bool is_seen = seen.contains(operands[op == spv::OpDecorate ? 1 : 2]);
    if (is_seen) result.emplace(operands.begin() + 1, operands.end());
  }
  return result;
}

std::size_t count_results(const Words& module) {
  std::istringstream lines(disassemble(module));
  std::size_t count = 0;
  for (std::string line; std::getline(lines, line);) count += line.starts_with('%') ? 1 : 0;
  return count;
}

class Shader : public testing::TestWithParam<fs::path> {
 protected:
  void SetUp() override {
    text_ = read_file(GetParam());
    for (const std::string& year : directives("needs")) {
      if (spirv_tools_year() < std::stoi(year)) GTEST_SKIP() << GetParam() << " needs newer tools";
    }
    for (const std::string& name : directives("env")) env = name;
    input = is_glsl() ? compile(glsl::DebugInfo::Names) : assemble(text_, env);
    ASSERT_EQ(validation_error(input, env), "");
  }

  bool is_glsl() const { return GetParam().extension() != ".spvasm"; }
  Words compile(glsl::DebugInfo debug_info) const {
    return compile_glsl(text_, GetParam().extension().string().substr(1), env, debug_info);
  }

  /// The shader with each kind of debug information that this glslang gets right for it.
  std::vector<Words> debug_variants() const {
    std::vector<Words> variants = {compile(glsl::DebugInfo::Lines)};
    const Words full = compile(glsl::DebugInfo::Full);
    if (validation_error(full, env).empty()) variants.push_back(full);
    return variants;
  }

  std::vector<std::string> directives(const std::string& key) const {
    const std::string start = (is_glsl() ? "// " : "; ") + key + ": ";
    std::vector<std::string> values;
    std::istringstream lines(text_);
    for (std::string line; std::getline(lines, line);) {
      if (line.starts_with(start)) values.push_back(line.substr(start.size()));
    }
    return values;
  }

  void expect_valid(const Words& module) const {
    EXPECT_EQ(validation_error(module, env), "") << disassemble(module);
  }

  std::string env = kDefaultEnv;
  Words input;

 private:
  std::string text_;
};

TEST_P(Shader, StaysValidAndAsksForNothingNew) {
  for (const Level level : {Level::None, Level::Speed, Level::Size}) {
    const Words output = optimized(input, {.level = level});
    expect_valid(output);
    EXPECT_EQ(output[kVersionWord], input[kVersionWord]);
    EXPECT_EQ(output[kBoundWord], count_results(output) + 1) << "the ids are not dense";
    EXPECT_TRUE(std::ranges::includes(requirements_of(input), requirements_of(output)));
    EXPECT_EQ(interface_of(output), interface_of(input));
    expect_valid(optimized(output, {.level = level}));
  }
  expect_valid(optimized(input, {.strip_debug = true, .prune_unused = true}));
}

TEST_P(Shader, StaysValidWithoutTheFormsToAvoid) {
  for (const Words& variant : is_glsl() ? debug_variants() : std::vector(1, input)) {
    const Words output = optimized(variant, {.avoid = kEveryForm});
    expect_valid(output);
    EXPECT_EQ(forms_in(output), 0U);
  }
}

TEST_P(Shader, StaysValidWithoutAnyOnePass) {
  for (const std::string_view pass : pass_names()) {
    SCOPED_TRACE(pass);
    expect_valid(optimized(input, {.disabled_passes = {std::string(pass)}}));
  }
}

TEST_P(Shader, IsOptimizedAsItsCommentsSay) {
  const std::string output = disassemble(optimized(input));
  for (const std::string& text : directives("has")) EXPECT_THAT(output, HasSubstr(text));
  for (const std::string& text : directives("lacks")) EXPECT_THAT(output, Not(HasSubstr(text)));
  EXPECT_THAT(output, HasSubstr("OpFunctionEnd"));
}

TEST_P(Shader, GivesTheSameBytesFromEitherByteOrder) {
  Words swapped = input;
  for (std::uint32_t& word : swapped) word = __builtin_bswap32(word);
  EXPECT_EQ(optimized(swapped), optimized(input));
}

TEST_P(Shader, SurvivesBeingText) {
  for (const Words& variant : is_glsl() ? debug_variants() : std::vector(1, input)) {
    for (const Level level : {Level::None, Level::Speed}) {
      Module module = *Module::read(as_bytes(variant));
      ASSERT_TRUE(module.optimize({.level = level}));
      Result<Module> parsed = Module::parse(module.print());
      ASSERT_TRUE(parsed) << parsed.error().message << "\n" << module.print();
      EXPECT_EQ(parsed->print(), module.print());
      const Words direct = *module.write();
      const Words through_text = *parsed->write();
      expect_valid(through_text);
      EXPECT_EQ(code_of(through_text), code_of(direct));
      EXPECT_EQ(interface_of(through_text), interface_of(direct));
    }
  }
}

class Source : public Shader {};

TEST_P(Source, DebugInformationChangesNoCode) {
  for (const Words& debug : debug_variants()) {
    const Words output = optimized(debug);
    expect_valid(output);
    expect_valid(optimized(debug, {.level = Level::None}));
    expect_valid(optimized(debug, {.prune_unused = true}));
    const Words stripped = optimized(debug, {.level = Level::None, .strip_debug = true});
    expect_valid(stripped);
    EXPECT_EQ(code_of(output), code_of(optimized(stripped)));
    EXPECT_EQ(code_of(optimized(debug, {.level = Level::Size})),
              code_of(optimized(stripped, {.level = Level::Size})));
  }
}

std::vector<fs::path> all_sources() {
  std::vector<fs::path> paths = all_modules();
  std::erase_if(paths, [](const fs::path& path) { return path.extension() == ".spvasm"; });
  return paths;
}

std::string test_name(const testing::TestParamInfo<fs::path>& info) {
  std::string name = info.param.filename().string();
  std::ranges::replace(name, '-', '_');
  std::ranges::replace(name, '.', '_');
  return name;
}

INSTANTIATE_TEST_SUITE_P(Modules, Shader, testing::ValuesIn(all_modules()), test_name);
INSTANTIATE_TEST_SUITE_P(Modules, Source, testing::ValuesIn(all_sources()), test_name);

}  // namespace
}  // namespace sinter::test
