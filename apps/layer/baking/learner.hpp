// Finds the values of push constants that are worth a variant. Nothing here calls Vulkan.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <vector>

namespace sinter::layer {

/// Few devices have more. Any beyond these are never baked.
inline constexpr std::uint32_t kPushWords = 64;
using WordSet = std::bitset<kPushWords>;

/// Some of the words of the push constants, and their values.
struct PushWords {
  WordSet known;
  std::array<std::uint32_t, kPushWords> values{};

  /// The other values become 0, so that such parts can be compared.
  PushWords only(WordSet words) const;
  /// Whether it has each word of `pattern`, bit for bit.
  bool matches(const PushWords& pattern) const;
  bool operator==(const PushWords&) const = default;
};

/// Takes a look at how one pipeline is used, and compares it with the look before.
///
/// A word is steady if most of its values were there last time. A pipeline may have a few sets of
/// such values, as when it serves several passes, and each set that both looks saw is a pattern.
/// Time is counted in command buffers, since a frame's counter holds still for many draws. The
/// pauses between looks grow: that shows up a word that changes slowly, and makes looking cheap.
class Learner {
 public:
  /// In command buffers that use the pipeline.
  static constexpr std::uint32_t kLookLength = 8;
  static constexpr std::uint32_t kLongestPause = 1024;
  static constexpr std::size_t kMostPatterns = 8;

  /// Notes the words of `useful` at a draw or a dispatch. `recording` is higher for each command
  /// buffer that is begun. When a look has just ended, returns its patterns.
  std::vector<PushWords> observe(const PushWords& words, WordSet useful, std::uint64_t recording);

 private:
  std::vector<PushWords> patterns() const;

  /// No two in a look are equal.
  std::vector<PushWords> earlier_;
  std::vector<PushWords> later_;
  std::uint64_t last_recording_ = 0;
  /// The recordings since the last look ended, of which `pause_` are passed over.
  std::uint32_t recordings_ = 0;
  std::uint32_t pause_ = 0;
};

}  // namespace sinter::layer
