// Building, replacing, interning and looking up.
#include <gtest/gtest.h>

#include "ir/builder.hpp"
#include "ir/constants.hpp"
#include "ir/record_cursor.hpp"
#include "ir/verifier.hpp"
#include "ir/walk.hpp"
#include "tests/text/snippets.hpp"

namespace sinter::test {
namespace {

using namespace ir;

class Editing : public testing::Test {
 protected:
  Editing() {
    text::parse(with_header(R"(fn %f(%x: u32, %y: u32): u32 {
  %sum: u32 = IAdd %x %y
  %difference: u32 = ISub %sum %y
  ReturnValue %difference
})"),
                module);
    x = named(module, "x");
    y = named(module, "y");
    sum = named(module, "sum");
    difference = named(module, "difference");
    uint = module[x].type;
    body = module[x].parent;
  }

  std::string verified_text() const {
    verify(module);
    return print_snippet(module);
  }
  void remember(ValueTable& table, Value value) const { table.insert(module, value); }

  Module module;
  Value x, y, sum, difference, uint;
  RegionId body;
};

TEST_F(Editing, ACursorMeetsEachRecordOnceAlongARunOfRemovals) {
  constexpr int kLength = 100;
  Builder builder(module);
  builder.move_before(sum);
  for (int i = 0; i < kLength; ++i) module.attach_record(builder.variable(uint), module.reserve());
  RecordCursor cursor(module);
  int met = 0;
  for (const Value value : module.insts(body)) {
    for ([[maybe_unused]] const Value record : cursor.unseen(value)) ++met;
    if (module[value].op == Op::Variable) module.remove(value);
  }
  EXPECT_EQ(met, kLength);
  EXPECT_TRUE(module.first_record(sum));
}

TEST_F(Editing, TheBuilderNestsAsTheShaderDoes) {
  Builder b(module);
  b.move_before(difference);
  const Values result = b.build_loop(
      {x}, {uint},
      [&](const LoopRegions& loop) {
        const Value i = module[loop.body].params[0];
        const Value done = b.build(Op::IEqual, bool_type(module), {i, y});
        const Values picked = b.build_if(
            done, {uint}, [&](RegionId merge) { b.jump(merge, {i}); },
            [&](RegionId merge) { b.jump(merge, {sum}); });
        b.break_if(done, loop.merge, picked);
      },
      [&](const LoopRegions& loop) {
        const Value i = module[loop.body].params[0];
        b.jump(loop.body, {b.build(Op::IAdd, uint, {i, make_uint(module, 1)})});
      });
  module.set_operand(difference, 0, result[0]);
  EXPECT_EQ(verified_text(), R"(fn %f(%x: u32, %y: u32): u32 {
  %sum: u32 = IAdd %x %y
  %1: u32 = loop ^1 (%2: u32 = %x) {
    %3: bool = IEqual %2 %y
    %4: u32 = if %3 {
      exit %2
    } else {
      exit %sum
    }
    if %3 { exit ^1 %4 }
  } continuing {
    %5: u32 = IAdd %2 1u
    repeat %5
  }
  %difference: u32 = ISub %1 %y
  ReturnValue %difference
}
)");
}

TEST_F(Editing, ReplaceRemovesAndOneWalkResolvesAChain) {
  module.replace(difference, sum);
  module.replace(sum, x);
  resolve_uses(module, body);
  EXPECT_EQ(verified_text(), "fn %f(%x: u32, %y: u32): u32 {\n  ReturnValue %x\n}\n");
}

TEST_F(Editing, OnlyEditsCountAsProgress) {
  const uint64_t before = module.revision();
  resolve_uses(module, body);
  int_type(module, 32, false);
  EXPECT_EQ(module.revision(), before);
  module.set_operand(difference, 0, x);
  EXPECT_GT(module.revision(), before);
}

TEST_F(Editing, TheTableFindsAnInstructionThatIsNotInserted) {
  ValueTable table;
  remember(table, sum);
  remember(table, difference);
  const uint32_t values = module.value_count();
  EXPECT_EQ(table.find(module, {Op::IAdd, uint, {x, y}}), sum);
  EXPECT_EQ(table.find(module, {Op::IAdd, uint, {y, x}}), sum);
  EXPECT_EQ(table.find(module, {Op::ISub, uint, {sum, y}}), difference);
  EXPECT_EQ(module.value_count(), values);
}

TEST_F(Editing, TheTableTellsApartWhatDiffers) {
  ValueTable table;
  remember(table, sum);
  remember(table, difference);
  const Value decorations = module.create({Op::Decorate, {}, {}, {0}});
  EXPECT_FALSE(table.find(module, {Op::ISub, uint, {y, sum}}));
  EXPECT_FALSE(table.find(module, {Op::IAdd, int_type(module, 32, true), {x, y}}));
  EXPECT_FALSE(table.find(module, {Op::IAdd, uint, {x, y}, {}, Flag::NonUniform}));
  EXPECT_FALSE(table.find(module, {Op::IAdd, uint, {x, y}, {}, {}, decorations}));
  module.remove(sum);
  EXPECT_FALSE(table.find(module, {Op::IAdd, uint, {x, y}}));
}

TEST_F(Editing, EqualConstantsAreOneValueUntilRemoved) {
  const Value seven = make_uint(module, 7);
  EXPECT_EQ(make_scalar(module, uint, (uint64_t{1} << 32) + 7), seven);
  module.remove(seven);
  EXPECT_NE(make_uint(module, 7), seven);
}

TEST_F(Editing, ANarrowSignedConstantFillsItsWordWithItsSign) {
  const Value minus_one = make_scalar(module, int_type(module, 16, true), 0xFFFF);
  EXPECT_EQ(module[minus_one].literal(0), 0xFFFFFFFF);
  EXPECT_EQ(known_bits(module, minus_one), 0xFFFFU);
}

TEST_F(Editing, StructsHaveIdentity) {
  EXPECT_NE(module.intern({Op::TypeStruct, {}, {uint}}),
            module.intern({Op::TypeStruct, {}, {uint}}));
}

}  // namespace
}  // namespace sinter::test
