// The state that changes where a pipeline's descriptors are. docs/bindings.md is the guide.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace sinter::state {

/// An image and a sampler that become one combined image sampler.
struct CombinedSampler {
  /// Of the image.
  std::uint32_t set = 0;
  std::uint32_t binding = 0;
  /// By default the image's set.
  std::optional<std::uint32_t> sampler_set;
  std::uint32_t sampler_binding = 0;
  /// In the image's set, and by default its binding.
  std::optional<std::uint32_t> new_binding;
  /// The length of the sampler's array, if it is one. Element `i * sampler_count + j` of the result
  /// has image i and sampler j.
  std::uint32_t sampler_count = 0;
};

/// A combined image sampler whose image stays, and whose sampler gets a binding of its own.
struct SplitSampler {
  std::uint32_t set = 0;
  std::uint32_t binding = 0;
  /// By default the same set.
  std::optional<std::uint32_t> sampler_set;
  std::uint32_t sampler_binding = 0;
};

/// An array, or a struct of resources, whose descriptors get consecutive bindings in its set.
struct FlattenedArray {
  std::uint32_t set = 0;
  std::uint32_t binding = 0;
  /// The first of them; by default its own.
  std::optional<std::uint32_t> new_binding;
  /// The length of an array that has no fixed one.
  std::uint32_t descriptor_count = 0;
};

/// What is not given stays as it is.
struct Remapping {
  std::uint32_t set = 0;
  /// Without one, the whole set. An entry for one binding of it overrides that.
  std::optional<std::uint32_t> binding;
  std::optional<std::uint32_t> new_set;
  std::optional<std::uint32_t> new_binding;
};

/// The tables apply in this order, after all other state. Each names bindings as the one before
/// left them, and its entries apply at once.
struct Bindings {
  std::vector<CombinedSampler> combine_samplers;
  std::vector<SplitSampler> split_samplers;
  std::vector<FlattenedArray> flatten_arrays;
  std::vector<Remapping> remap_bindings;

  bool empty() const {
    return combine_samplers.empty() && split_samplers.empty() && flatten_arrays.empty() &&
           remap_bindings.empty();
  }
};

}  // namespace sinter::state
