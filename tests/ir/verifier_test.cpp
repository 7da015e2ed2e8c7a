// Each test breaks one invariant of a sound module, as a faulty pass might.
#include "ir/verifier.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "ir/builder.hpp"
#include "ir/constants.hpp"
#include "tests/text/snippets.hpp"

namespace sinter::test {
namespace {

using namespace ir;
using testing::HasSubstr;

class Verifier : public testing::Test {
 protected:
  Verifier() {
    text::parse(with_header(R"(%global: ptr<Private, u32> = Variable
fn %other(%foreign: u32) {}
fn %f(%c: bool, %x: u32): u32 {
  %local: ptr<Function, u32> = Variable
  %first: u32 = Not %x
  %chosen: u32 = if %c {
    %inner: u32 = Not %first
    exit %inner
  } else {
    exit %x
  }
  %looped: u32 = loop ^l (%i: u32 = %chosen) {
    %in_body: u32 = Not %i
    if %c { exit ^l %in_body }
  } continuing {
    %next: u32 = IAdd %i 1u
    repeat %next
  }
  %switched: u32 = switch %x {
    case 1 { fallthrough 1u }
    case 2 (%fallen: u32 = 0u) { exit %fallen }
    default { exit 3u }
  }
  %last: u32 = IAdd %looped %switched
  ReturnValue %last
})"),
                module);
  }

  Value value(std::string_view name) const { return named(module, name); }
  RegionId region_of(std::string_view name) const { return module[value(name)].parent; }
  Value construct_of(std::string_view result) const { return module[region_of(result)].owner; }
  Value end_of(std::string_view name) const { return module[region_of(name)].last; }
  void retarget(Value jump, RegionId target) { module.edit(jump).link = target.index(); }
  std::string complaint() const {
    return refusal([&] { verify(module); });
  }

  Module module;
};

TEST_F(Verifier, AcceptsTheSoundModule) { EXPECT_EQ(complaint(), "no failure"); }

TEST_F(Verifier, RejectsAValueOutOfScope) {
  for (const char* name : {"last", "inner", "i", "in_body", "fallen", "foreign"}) {
    module.set_operand(value("last"), 0, value(name));
    EXPECT_THAT(complaint(), HasSubstr("not in scope")) << name;
  }
}

TEST_F(Verifier, RejectsAResultUsedInsideItsConstruct) {
  module.set_operand(value("inner"), 0, value("chosen"));
  EXPECT_THAT(complaint(), HasSubstr("not in scope"));
}

TEST_F(Verifier, RejectsAValueOfTheBodyInTheContinuingRegion) {
  module.set_operand(value("next"), 0, value("in_body"));
  EXPECT_THAT(complaint(), HasSubstr("not in scope"));
}

TEST_F(Verifier, RejectsAUseOfWhatWasRemoved) {
  module.remove(value("first"));
  EXPECT_THAT(complaint(), HasSubstr("not in scope"));
}

TEST_F(Verifier, RejectsAUseThatIsNotResolved) {
  module.replace(value("first"), value("x"));
  EXPECT_THAT(complaint(), HasSubstr("not in scope"));
}

TEST_F(Verifier, RejectsARemovedType) {
  module.remove(module[value("local")].type);
  EXPECT_THAT(complaint(), HasSubstr("its type is not declared"));
}

TEST_F(Verifier, RejectsADecorationWhoseOperandIsRemoved) {
  const Value four = make_uint(module, 4);
  const auto alignment = static_cast<uint32_t>(grammar::Decoration::AlignmentId);
  module.annotate(value("global"), {Op::DecorateId, {}, {four}, {alignment}});
  module.remove(four);
  EXPECT_THAT(complaint(), HasSubstr("a decoration's operand"));
}

TEST_F(Verifier, RejectsBrokenLinks) {
  module.edit(value("first")).previous = {};
  EXPECT_THAT(complaint(), HasSubstr("links are broken"));
}

TEST_F(Verifier, RejectsARegionWithNoTerminator) {
  module.remove(end_of("inner"));
  EXPECT_THAT(complaint(), HasSubstr("must end with its only terminator"));
}

TEST_F(Verifier, RejectsAnEarlyTerminator) {
  module.insert(region_of("first"), value("first"), module.create({Op::Unreachable}));
  EXPECT_THAT(complaint(), HasSubstr("must end with its only terminator"));
}

TEST_F(Verifier, RejectsAnEmptyRegion) {
  module.remove(end_of("fallen"));
  EXPECT_THAT(complaint(), HasSubstr("a region is empty"));
}

TEST_F(Verifier, RejectsADeclarationInAFunction) {
  module.insert(region_of("first"), value("first"), module.create({Op::TypeSampler}));
  EXPECT_THAT(complaint(), HasSubstr("cannot stand in a function"));
}

TEST_F(Verifier, RejectsCodeAmongTheGlobals) {
  const Value one = make_uint(module, 1);
  module.declare(Section::Globals, module.create({Op::Not, module[one].type, {one}}));
  EXPECT_THAT(complaint(), HasSubstr("wrong section"));
}

TEST_F(Verifier, RejectsALocalVariableAmongTheGlobals) {
  module.declare(Section::Globals, module.create(module[value("local")].spec()));
  EXPECT_THAT(complaint(), HasSubstr("bad Variable"));
}

TEST_F(Verifier, RejectsAGlobalVariableInAFunction) {
  module.insert(region_of("first"), value("first"), module.create(module[value("global")].spec()));
  EXPECT_THAT(complaint(), HasSubstr("bad Variable"));
}

TEST_F(Verifier, RejectsAJumpWithTooManyArguments) {
  module.add_argument(end_of("inner"), value("x"));
  EXPECT_THAT(complaint(), HasSubstr("wrong number of arguments"));
}

TEST_F(Verifier, RejectsAnArgumentOfTheWrongType) {
  module.set_operand(end_of("inner"), 0, value("c"));
  EXPECT_THAT(complaint(), HasSubstr("wrong type"));
}

TEST_F(Verifier, RejectsAJumpToAConstructThatIsNotAroundIt) {
  retarget(end_of("inner"), region_of("looped"));
  EXPECT_THAT(complaint(), HasSubstr("not around it"));
}

TEST_F(Verifier, RejectsAFallThroughThatGoesBack) {
  retarget(module[module[region_of("fallen")].next].last, region_of("fallen"));
  EXPECT_THAT(complaint(), HasSubstr("cannot reach its target"));
}

TEST_F(Verifier, RejectsAnInitializerThatIsOutOfScope) {
  module.set_operand(value("i"), 0, value("inner"));
  EXPECT_THAT(complaint(), HasSubstr("initializer"));
}

TEST_F(Verifier, RejectsAnArmWithParameters) {
  module.add_param(region_of("inner"), module[value("x")].type);
  EXPECT_THAT(complaint(), HasSubstr("an arm has parameters"));
}

TEST_F(Verifier, RejectsAnExtraRegion) {
  module.add_region(construct_of("chosen"), RegionKind::Arm, region_of("inner"));
  EXPECT_THAT(complaint(), HasSubstr("wrong regions"));
}

TEST_F(Verifier, RejectsASecondDefault) {
  module.edit(region_of("fallen")).is_default = true;
  EXPECT_THAT(complaint(), HasSubstr("wrong regions"));
}

TEST_F(Verifier, RejectsACaseThatNothingSelects) {
  module.set_case_values(region_of("fallen"), {});
  EXPECT_THAT(complaint(), HasSubstr("a case has no value"));
}

/// Text can spell these faults, and the parser leaves them to the verifier.
TEST(VerifierOnText, RejectsEachBrokenRule) {
  const std::vector<std::pair<const char*, const char*>> cases = {
      {"switch 1u {\n case 1 {}\n case 1 default {}\n}", "a case value is repeated"},
      {"loop { repeat }", "cannot reach its target"},
      {"loop {} continuing { continue }", "before the end"},
      {"loop {} continuing { Return }", "leaves a continuing region"},
      {"loop {} continuing { if true { Kill } }", "leaves a continuing region"},
      {"scope ^s { loop {} continuing { exit ^s } }", "leaves a continuing region"},
      {"loop ^l {} continuing {\n if true { exit ^l }\n %a: u32 = Not 1u\n}", "before the end"},
      {"loop (%i: u32 = 1.0) { exit } continuing { repeat %i }", "initializer"},
      {"ReturnValue 1u", "wrong type"},
  };
  for (const auto& [code, message] : cases) {
    const std::string text = with_header("fn %f() {\n") + code + "\n}";
    EXPECT_THAT(refusal([&] { reprint(text); }), HasSubstr(message)) << code;
  }
  EXPECT_THAT(refusal([] { reprint(with_header("fn %f(): u32 {}")); }),
              HasSubstr("returns a value"));
}

TEST(VerifierOnText, RejectsOperandsThatPassesCouldNotTrust) {
  const std::string start = with_header(R"(%S = struct { f32, u32 }
fn %f(%v: vec2<f32>, %m: mat2x3<f32>, %s: %S, %p: ptr<Function, %S>, %i: u32) {
)");
  for (const char* code : {
           "%a: u32 = IAdd 1u u64(1)",
           "%a: f32 = FAdd %v %v",
           "%a: bool = FOrdEqual %v %v",
           "%a: u32 = Dot %v %v",
           "%a: f32 = FNegate f32",
           "%a: f32 = Load %p",
           "Store %p 1.0",
           "Store %i 1u",
           "%a: ptr<Function, f32> = AccessChain %p 2u",
           "%a: ptr<Function, f32> = AccessChain %p %i",
           "%a: ptr<Private, f32> = AccessChain %p 0u",
           "%a: ptr<Function, u32> = Variable %i",
           "%a: f32 = CompositeExtract %v 2",
           "%a: f32 = CompositeExtract %s 1",
           "%a: %S = CompositeInsert 1u %s 0",
           "%a: vec4<f32> = CompositeConstruct %v 1.0",
           "%a: vec2<f32> = VectorShuffle %v %v 0 4",
           "%a: vec2<f32> = VectorShuffle %v %v 0",
           "%a: f32 = VectorExtractDynamic %v 1.0",
           "%a: f32 = Select vec2<bool>(true) 1.0 2.0",
           "%a: u32 = Bitcast %v",
           "%a: vec2<f32> = MatrixTimesVector %m %v",
           "%a: mat2x3<f32> = Transpose %m",
           "FunctionCall %f %v",
           "FunctionCall %i",
           "switch 1.0 { default {} }",
       }) {
    EXPECT_THAT(refusal([&] { reprint(start + code + "\n}"); }), HasSubstr("line 7: bad Op"))
        << code;
  }
}

}  // namespace
}  // namespace sinter::test
