// Which push constants the layer takes to be steady.
#include "layer/baking/learner.hpp"

#include <gmock/gmock.h>

#include <functional>
#include <map>
#include <set>

namespace sinter::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

/// Values, by their word.
using Pattern = std::map<std::uint32_t, std::uint32_t>;

struct Frames {
  std::uint32_t count = 100;
  std::uint32_t buffers = 1;
  std::uint32_t draws = 1;
  /// What a draw pushes, by its frame and its place in its command buffer.
  std::function<std::vector<std::uint32_t>(std::uint32_t, std::uint32_t)> push;
};

/// The patterns that are found from `first_frame` on.
std::set<Pattern> learn(const Frames& frames, std::uint32_t first_frame = 0) {
  layer::Learner learner;
  std::set<Pattern> found;
  for (std::uint32_t recording = 0; recording < frames.count * frames.buffers; ++recording) {
    const std::uint32_t frame = recording / frames.buffers;
    for (std::uint32_t draw = 0; draw < frames.draws; ++draw) {
      layer::PushWords words;
      for (std::size_t i = 0; const std::uint32_t value : frames.push(frame, draw)) {
        words.known[i] = true;
        words.values[i++] = value;
      }
      for (const layer::PushWords& each : learner.observe(words, 0b111, recording + 1)) {
        Pattern pattern;
        for (std::uint32_t i = 0; i < layer::kPushWords; ++i) {
          if (each.known[i]) pattern[i] = each.values[i];
        }
        if (frame >= first_frame) found.insert(pattern);
      }
    }
  }
  return found;
}

TEST(Learner, NeedsTwoLooks) {
  const auto push = [](auto, auto) { return std::vector{7U, 8U, 9U, 10U}; };
  EXPECT_THAT(learn({.count = 16, .draws = 100, .push = push}), IsEmpty());
  EXPECT_THAT(learn({.count = 17, .push = push}), ElementsAre(Pattern{{0, 7}, {1, 8}, {2, 9}}));
}

TEST(Learner, PassesOverACounterOfFrames) {
  const auto push = [](auto frame, auto) { return std::vector{7U, frame}; };
  for (const std::uint32_t buffers : {1U, 3U, 8U}) {
    EXPECT_THAT(learn({.buffers = buffers, .draws = 50, .push = push}),
                ElementsAre(Pattern{{0, 7}}));
  }
}

TEST(Learner, FindsEachOfAFewSetsOfValues) {
  const auto push = [](auto frame, auto draw) {
    return std::vector{draw % 2, 5 - draw % 2, frame};
  };
  EXPECT_THAT(learn({.draws = 6, .push = push}),
              ElementsAre(Pattern{{0, 0}, {1, 5}}, Pattern{{0, 1}, {1, 4}}));
}

TEST(Learner, PassesOverWhatTellsManyDrawsApart) {
  const auto push = [](auto, auto draw) { return std::vector{draw, 3U, draw % 2}; };
  EXPECT_THAT(learn({.draws = 100, .push = push}),
              ElementsAre(Pattern{{1, 3}, {2, 0}}, Pattern{{1, 3}, {2, 1}}));
}

TEST(Learner, ComesToPassOverAWordThatChangesSlowly) {
  const Frames frames = {.count = 5000, .push = [](auto frame, auto) {
                           return std::vector{7U, frame / 60};
                         }};
  EXPECT_LE(learn(frames).size(), 4U);
  EXPECT_THAT(learn(frames, 200), ElementsAre(Pattern{{0, 7}}));
}

TEST(Learner, FindsAWordThatComesToRest) {
  const auto push = [](auto frame, auto) { return std::vector{std::min(frame, 100U)}; };
  EXPECT_THAT(learn({.count = 400, .push = push}), ElementsAre(Pattern{{0, 100}}));
}

}  // namespace
}  // namespace sinter::test
