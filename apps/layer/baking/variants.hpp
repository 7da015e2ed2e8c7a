#pragma once

#include <mutex>

#include "layer/baking/learner.hpp"
#include "layer/baking/recipe.hpp"

namespace sinter::layer {

/// The variants of one pipeline. Any thread may use it.
///
/// A recorded command buffer may name a variant, so none is destroyed before the pipeline is.
class Variants : public std::enable_shared_from_this<Variants> {
 public:
  /// Counting those that were dropped.
  static constexpr std::size_t kMostOfAPipeline = 16;
  static constexpr std::size_t kMostOfADevice = 1024;

  Variants(Baker& baker, Recipe recipe) : baker_(baker), recipe_(std::move(recipe)) {}
  ~Variants() { baker_.variant_count -= variants_.size(); }

  const HeldLayout& layout() const { return recipe_.layout(); }

  /// Learns from a draw or a dispatch, and gives the variant that has baked the most of `words` and
  /// nothing else. Null if none is ready.
  VkPipeline choose(const PushWords& words, std::uint64_t recording);

 private:
  struct Variant {
    PushWords pattern;
    /// Null while it is being compiled, or if it was dropped.
    Owned<VkPipeline> pipeline;
  };

  bool bakes_at_once() const;
  void schedule(std::function<void(Variants&)> task);
  /// Returns the new variants' indices, from the first up to the second.
  std::pair<std::size_t, std::size_t> learn(const PushWords& words, std::uint64_t recording);
  void study();
  void bake(std::size_t index);
  bool saves_enough(const PushWords& pattern, const Words& code) const;

  Baker& baker_;
  const Recipe recipe_;
  std::once_flag first_use_;

  // `study` sets these, before there is any variant.
  std::vector<UniformUse> uses_;
  std::size_t operations_ = 0;

  std::mutex mutex_;
  /// The words that the stage reads.
  WordSet useful_;
  Learner learner_;
  std::vector<Variant> variants_;
};

}  // namespace sinter::layer
