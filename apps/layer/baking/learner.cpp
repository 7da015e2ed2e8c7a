#include "layer/baking/learner.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace sinter::layer {
namespace {

constexpr std::size_t kMostSamples = 32;

bool has_sample(const std::vector<PushWords>& samples, const PushWords& sample) {
  return std::ranges::find(samples, sample) != samples.end();
}

/// The different values that the samples have for these words.
std::vector<PushWords> values_of(const std::vector<PushWords>& samples, WordSet words) {
  std::vector<PushWords> values;
  for (const PushWords& sample : samples) {
    const PushWords value = sample.only(words);
    if (value.known.any() && !has_sample(values, value)) values.push_back(value);
  }
  return values;
}

std::vector<PushWords> shared(std::vector<PushWords> some, const std::vector<PushWords>& others) {
  std::erase_if(some, [&](const PushWords& each) { return !has_sample(others, each); });
  return some;
}

}  // namespace

PushWords PushWords::only(WordSet words) const {
  PushWords part = {known & words};
  for (std::uint32_t i = 0; i < kPushWords; ++i) part.values[i] = part.known[i] ? values[i] : 0;
  return part;
}

bool PushWords::matches(const PushWords& pattern) const {
  if ((pattern.known & ~known).any()) return false;
  for (auto left = pattern.known.to_ullong(); left != 0; left &= left - 1) {
    const auto i = static_cast<std::size_t>(std::countr_zero(left));
    if (values[i] != pattern.values[i]) return false;
  }
  return true;
}

std::vector<PushWords> Learner::observe(const PushWords& words, WordSet useful,
                                        std::uint64_t recording) {
  std::vector<PushWords> found;
  if (recording > last_recording_) {
    last_recording_ = recording;
    if (recordings_++ == pause_ + kLookLength) {
      found = patterns();
      if (!earlier_.empty()) pause_ = std::clamp(2 * pause_, kLookLength, kLongestPause);
      earlier_ = std::exchange(later_, {});
      recordings_ = 1;
    }
  }
  if (recordings_ > pause_ && later_.size() < kMostSamples) {
    const PushWords sample = words.only(useful);
    if (!has_sample(later_, sample)) later_.push_back(sample);
  }
  return found;
}

std::vector<PushWords> Learner::patterns() const {
  WordSet pushed;
  for (const PushWords& sample : later_) pushed |= sample.known;
  WordSet steady;
  std::array<std::size_t, kPushWords> variety{};
  for (std::uint32_t i = 0; i < kPushWords; ++i) {
    if (!pushed[i]) continue;
    const WordSet word = WordSet().set(i);
    const std::vector<PushWords> values = values_of(later_, word);
    steady[i] = 2 * shared(values, values_of(earlier_, word)).size() > values.size();
    if (steady[i]) variety[i] = values.size();
  }
  // Words that tell the draws of a frame apart, such as positions, would need a variant for each.
  while (values_of(later_, steady).size() > kMostPatterns) {
    const auto most = std::ranges::max_element(variety);
    steady.reset(static_cast<std::size_t>(most - variety.begin()));
    *most = 0;
  }
  return shared(values_of(later_, steady), values_of(earlier_, steady));
}

}  // namespace sinter::layer
