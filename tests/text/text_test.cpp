#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>

#include "ir/constants.hpp"
#include "tests/support/files.hpp"
#include "tests/text/snippets.hpp"

namespace sinter::test {
namespace {

using testing::HasSubstr;

/// Uses every part of version 1 of the format. It must parse for ever, so only add to it.
std::string everything() { return read_file(SINTER_TEST_DIR "/version-1.sir"); }

std::string reprint_snippet(std::string_view snippet) {
  ir::Module module;
  text::parse(with_header(snippet), module);
  return print_snippet(module);
}

std::string parse_error(std::string_view text) {
  return refusal([&] { reprint(text); });
}

std::string repeated(std::string_view text, size_t count) {
  std::string result;
  for (size_t i = 0; i < count; ++i) result += text;
  return result;
}

TEST(Text, EveryFormComesBack) { EXPECT_EQ(reprint(everything()), everything()); }

TEST(Text, TheManualsExampleIsWhatThePrinterGives) {
  const std::string page = read_file(SINTER_TEST_DIR "/../../docs/ir-text.md");
  const size_t start = page.find("sinter-ir 1");
  const std::string example = page.substr(start, page.find("```", start) - start);
  EXPECT_EQ(reprint(example), example);
}

TEST(Text, MarkCarriageReturnsAndCommentsChangeNothing) {
  std::string saved = "\xEF\xBB\xBF// A comment\r\n\r\n";
  for (const char c : everything()) saved += c == '\n' ? "\t// \"more\r\n" : std::string(1, c);
  EXPECT_EQ(reprint(saved), everything());
  EXPECT_EQ(reprint(everything().substr(0, everything().size() - 1)), everything());
}

TEST(Text, LongFormsMeanTheSameAsShortOnes) {
  EXPECT_EQ(reprint_snippet(R"(%70 = TypeFloat 32
%71 = TypeVector %70 2
%72: %70 = Constant 0x3fc00000
%73: %71 = ConstantComposite %72 %72
%S = TypeStruct %71 @MemberName(0 "v") @MemberDecorate(0 Offset 0)
%9: ptr<Private, %71> @Decorate(RelaxedPrecision) = Variable %73 @Name("v")
fn %"f"(): void None {
  loop ^outer None { if true { exit } else { exit }
    continue ^outer
  } continuing () { repeat }
  Return
})"),
            R"(%S = struct {
  v: vec2<f32> @Offset(0)
}
%v: ptr<Private, vec2<f32>> = Variable vec2<f32>(1.5) @RelaxedPrecision

fn %f() {
  loop {
    if true {}
  }
}
)");
}

TEST(Text, NamesAreNeitherLostNorInvented) {
  ir::Module module;
  text::parse(everything(), module);
  std::vector<std::string> names;
  for (const ir::Value value : module.insts(ir::Section::Globals)) {
    if (module[value].names) names.push_back(ir::name_of(module, value));
  }
  EXPECT_THAT(names, testing::ElementsAre("size", "ratio", "Node", "link", "Pair", "data", "data"));
  EXPECT_EQ(ir::name_of(module, named(module, "Node"), 1), "the value");
}

TEST(Text, ALongNameIsGivenOnce) {
  const std::string name(101, 'n');
  EXPECT_EQ(reprint_snippet("%" + name + " = struct { }\n%b = struct { %" + name + " }"),
            "%1 = struct @Name(\"" + name + "\") { }\n%b = struct { %1 }\n");
}

TEST(Text, SharedPartsOfAConstantAreNotSpeltOutAgainAndAgain) {
  ir::Module module;
  text::parse(kTextHeader, module);
  ir::Value constant = ir::make_uint(module, 2);
  const ir::Value two = constant;
  for (int i = 0; i < 200; ++i) {
    const ir::Value type = module.intern({ir::Op::TypeArray, {}, {module[constant].type, two}});
    constant = module.intern({ir::Op::ConstantComposite, type, {constant, constant}});
  }
  const std::string text = text::print(module);
  EXPECT_LT(text.size(), 100'000U);
  EXPECT_EQ(reprint(text), text);
}

TEST(Text, AConstantUsedBeforeItsTypeIsDeclaredKeepsItsPlace) {
  const std::string snippet = R"(%v: ptr<Private, f32> = Variable @AlignmentId(%1)
%uint = u32
%1: %uint = Constant 4
)";
  EXPECT_EQ(reprint_snippet(snippet), snippet);
}

TEST(Text, DebugRecordsFollowReplacementsAndOutliveNothing) {
  ir::Module module;
  text::parse(with_header(R"(%set = ExtInstImport "NonSemantic.Shader.DebugInfo.100"
%g: ptr<Private, f32> = Variable
%about: void = ExtInst %set 18 %g
fn %f() {
  %a: f32 = FNegate 1.0
  %b: f32 = FNegate 2.0
  record %set 29 %about %a
  record %set 29 %about %b
})"),
              module);
  module.remove(named(module, "g"));
  module.remove(named(module, "a"));
  module.replace(named(module, "b"), ir::make_uint(module, 7));
  EXPECT_THAT(text::print(module), testing::EndsWith(R"(%about: void = ExtInst %set 18 gone

fn %f() {
  record %set 29 %about 7u
}
)"));
}

TEST(Text, ABrokenModuleStillPrints) {
  ir::Module module;
  text::parse(with_header("fn %f() {\n%a: f32 = FNegate 1.0\n%b: f32 = FNegate %a\n}"), module);
  module.remove(named(module, "a"));
  EXPECT_THAT(text::print(module), HasSubstr("%b: f32 = FNegate %?"));
}

TEST(Text, ABadFirstLineIsNamed) {
  EXPECT_EQ(parse_error(""), "line 1: expected 'sinter-ir', but the text ends");
  EXPECT_THAT(parse_error("sinter-ir 2\n"), HasSubstr("line 1: version 2"));
  EXPECT_THAT(parse_error("sinter-ir 1\nspirv 1.7\n"), HasSubstr("line 2: expected 1.0 to 1.6"));
  EXPECT_THAT(parse_error("sinter-ir 1\nspirv 1.0\n"), HasSubstr("exactly one MemoryModel"));
  EXPECT_THAT(parse_error("\xFF\xFEs"), HasSubstr("UTF-16"));
}

TEST(Text, ABadDeclarationIsNamedWithItsLine) {
  const std::vector<std::pair<const char*, const char*>> cases = {
      {"Frobnicate", "expected a known op, but found 'Frobnicate'"},
      {"Capability Magic", "expected a known Capability"},
      {"Capability Int8 Int16", "expected the end of the line, but found 'Int16'"},
      {"%a = TypeInt 32", "expected a 32-bit literal"},
      {"%a = TypeInt 4294967296 0", "expected a 32-bit literal"},
      {"TypeBool", "TypeBool needs a result"},
      {"%a = SpecConstantTrue", "needs a type"},
      {"%a: u32 = TypeBool", "has no type"},
      {"%a: u32 = SpecConstantTrue", "a scalar has the wrong type"},
      {"%a: u8 = Constant 256", "a number that fits its type"},
      {"%a: 1u = Undef", "expected a type"},
      {"%a: u32 = IAdd 1u 1u", "cannot stand outside a function"},
      {"%a: u32 = Variable", "needs a pointer type"},
      {"%a: u32 = SpecConstantOp SpecConstantOp", "cannot make a specialisation constant"},
      {"%a = vec2<void>", "not one or more scalars"},
      {"%a = array<f32, 4>", "such as 7u"},
      {"%a = array<f32, 0u>", "its length is zero"},
      {"%a = struct { %b }", "%b is not defined"},
      {"%a = struct { f32 f32 }", "expected ',' or '}'"},
      {"%a = bool @Shiny", "expected a known Decoration"},
      {"%a = bool @Binding", "expected '('"},
      {"%a = String \"open", "does not end on its line"},
      {"%a = String \"\\q\"", "unknown escape"},
      {"%a = String \"\\x00\"", "zero byte"},
      {"%a = ExtInstImport \"GLSL.std.450\"", "needs no import"},
      {"%a: void = ExtInst 1u 1", "no import"},
      {"ExecutionMode 1u OriginUpperLeft", "names no function"},
      {"line 1u 1 1", "not a String"},
  };
  for (const auto& [snippet, message] : cases) {
    EXPECT_THAT(parse_error(with_header(snippet) + "\n\n"),
                testing::AllOf(testing::StartsWith("line 5: "), HasSubstr(message)));
  }
  EXPECT_EQ(parse_error(with_header("%a = bool\n%a = bool")), "line 6: %a is defined twice");
  EXPECT_THAT(parse_error(with_header("%a = i8\nCapability Int8")), HasSubstr("must come before"));
}

TEST(Text, BadCodeIsNamedWithItsLine) {
  const std::vector<std::pair<const char*, const char*>> cases = {
      {"%a: f32 = FAdd 1.0", "expected a value or a type, but the line ends"},
      {"%a: f32 = FAdd 1.0 1.0 1.0", "expected the end of the line"},
      {"%a: f32 = FAdd 1.0 1u", "wrong type"},
      {"%a: f32 = FAdd 1.0 %a", "%a is used before this line"},
      {"%a: f32 = FNegate %missing", "%missing is not defined"},
      {"if true { %a: f32 = FNegate 1.0 } else { %b: f32 = FNegate %a }", "out of scope"},
      {"%p: f32 = FNegate 1.0", "%p is defined twice"},
      {"%a: f32, %b: f32 = FNegate 1.0", "only a construct has several results"},
      {"%a: f32 = Constant 1.0", "cannot stand in a function"},
      {"%a: f32 = Phi", "cannot stand in a function"},
      {"%a: f32 = Param", "expected a known op"},
      {"Switch 1u %f", "written with braces"},
      {"exit", "no construct around the jump"},
      {"scope { continue }", "no construct around the jump"},
      {"scope { exit ^far }", "no construct around the jump"},
      {"scope ^a { scope ^a {} }", "^a already names"},
      {"scope { exit 1u }", "wrong number of arguments"},
      {"%a: f32 = scope {}", "wrong number of arguments"},
      {"%a = scope {}", "%a needs a type"},
      {"if 1u {}", "wrong type"},
      {"loop (%i: u32) {}", "expected '='"},
      {"switch 1u { case 1 {} }", "exactly one default"},
      {"switch 1u { case -1 default {} }", "a number that fits"},
      {"switch 1u { default { fallthrough } }", "the last case falls through"},
      {"record %f 29 %p %p", "not an import"},
  };
  for (const auto& [code, message] : cases) {
    EXPECT_THAT(parse_error(with_header("fn %f(%p: f32) {\n") + code + "\n}\n"),
                testing::AllOf(testing::StartsWith("line 6: "), HasSubstr(message)));
  }
  EXPECT_THAT(parse_error(with_header("fn %f() {\n%a: void = FunctionCall %f\nCopyObject %a\n}")),
              HasSubstr("line 7: %a is not defined"));
  EXPECT_THAT(parse_error(with_header("fn %f() {\nReturn\nReturn\n}")),
              HasSubstr("line 7: a terminator must be the last"));
  EXPECT_THAT(parse_error(with_header("fn %f() {\n")),
              HasSubstr("expected '}', but the text ends"));
}

TEST(Text, NestingIsBounded) {
  const auto nested = [](size_t depth) {
    return with_header("fn %f() {\n" + repeated("scope {\n", depth) + repeated("}\n", depth + 1));
  };
  const std::string deepest = reprint(nested(ir::kMaxNesting));
  EXPECT_EQ(reprint(deepest), deepest);
  EXPECT_THAT(parse_error(nested(100'000)), HasSubstr("constructs nest more than 1023 deep"));
  EXPECT_THAT(parse_error(with_header("%a = " + repeated("array<", 100'000))),
              HasSubstr("brackets nest more than 64 deep"));
}

TEST(Text, DamagedTextIsRefusedOrComesBack) {
  const std::string original = everything();
  std::mt19937 random(2);
  int accepted = 0;
  for (int i = 0; i < 3000; ++i) {
    std::string text = original;
    const size_t at = random() % text.size();
    const std::string patch = original.substr(random() % text.size(), random() % 6);
    text.replace(at, random() % 6, patch);
    std::string printed;
    const std::string message = refusal([&] { printed = reprint(text); });
    ASSERT_NE(message, "another kind") << text;
    if (printed.empty()) continue;
    ++accepted;
    ASSERT_EQ(reprint(printed), printed) << text;
  }
  EXPECT_GT(accepted, 100);
}

}  // namespace
}  // namespace sinter::test
