// The first few random pipelines.
#include "tests/link/fixture.hpp"
#include "tests/link/varyings.hpp"

namespace sinter::test::pipelines {
namespace {

/// Declares the global variables last, and both there and in the entry point in a random order.
Words shuffle_variables(const Words& module, std::uint32_t seed) {
  enum : std::uint32_t { kEntryPoint = 15, kFunction = 54, kVariable = 59 };
  Dice dice(seed);
  const auto shuffle = [&](auto items) {
    for (std::size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[dice.below(i)]);
  };
  Words result(module.begin(), module.begin() + 5);
  std::vector<Words> variables;
  auto at = module.begin() + 5;
  for (; (*at & 0xFFFF) != kFunction; at += *at >> 16) {
    Words inst(at, at + (*at >> 16));
    if ((*at & 0xFFFF) == kEntryPoint) shuffle(std::span(inst).subspan(5));  // After "main".
    if ((*at & 0xFFFF) == kVariable) {
      variables.push_back(inst);
    } else {
      result.insert(result.end(), inst.begin(), inst.end());
    }
  }
  shuffle(std::span(variables));
  for (const Words& variable : variables)
    result.insert(result.end(), variable.begin(), variable.end());
  result.insert(result.end(), at, module.end());
  return result;
}

TEST(Link, TheOrderOfDeclarationsDoesNotMatter) {
  for (std::uint32_t seed = 1; seed <= 20; ++seed) {
    RandomPipeline pipeline = generate(seed);
    pipeline.options.optimizer.strip_debug = false;
    const Stages stages = compile(pipeline.sources, pipeline.env);
    const auto result = [&](std::uint32_t order) {
      Stages shuffled;
      for (const Words& words : stages) shuffled.push_back(shuffle_variables(words, order));
      const Linked linked = *link_stages(shuffled, pipeline.options);
      std::string text;
      for (const LinkedInterface& interface : linked.interfaces) text += summary(interface) + "\n";
      for (const Words& words : linked.stages) {
        const std::string code = disassemble(words);
        text += code.substr(code.find("OpFunction "));
      }
      return text;
    };
    EXPECT_EQ(result(1), result(2)) << "seed " << seed;
  }
}

TEST(Link, RandomPipelines) {
  constexpr std::uint32_t kOnTheDriver = 20;
  Judge validator(0);
  Tally totals;
  for (std::uint32_t seed = 1; seed <= 60; ++seed) {
    const RandomPipeline pipeline = generate(seed);
    const Stages before = compile(pipeline.sources, pipeline.env);
    const Result<Linked> linked = link_stages(before, pipeline.options);
    ASSERT_TRUE(linked) << "seed " << seed << ": " << linked.error().message;
    const Judgement judgement =
        (seed <= kOnTheDriver ? judge() : validator).judge(before, *linked, pipeline.env);
    EXPECT_EQ(judgement.fault, "") << "seed " << seed;
    for (const auto& [what, times] : judgement.tally)
      totals[what] += seed <= kOnTheDriver ? times : 0;
  }
  EXPECT_GE(totals["same on the driver"], kOnTheDriver * 3 / 4);
  for (const std::string fate : {"removed", "constant", "moved to consumer", "moved to producer",
                                 "merged", "made flat", "packed", "kept"}) {
    EXPECT_GT(totals["components " + fate], 0) << fate;
  }
}

}  // namespace
}  // namespace sinter::test::pipelines
