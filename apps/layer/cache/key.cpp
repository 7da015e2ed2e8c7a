#include "layer/cache/key.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <ranges>

#include "json/files.hpp"

namespace sinter::layer {
namespace {

class Hasher {
 public:
  /// A list counts as its own digest, so the values on either side cannot run into it.
  template <class... Values>
  void add(const Values&... values) {
    (add_one(values), ...);
  }

  Digest digest() const { return digest_of(bytes_.data(), bytes_.size()); }

 private:
  static Digest digest_of(const void* bytes, std::size_t size) {
    XXH128_canonical_t canonical;
    XXH128_canonicalFromHash(&canonical, XXH3_128bits(bytes, size));
    return std::to_array(canonical.digest);
  }

  template <class T>
  void add_one(const T& value) {
    if constexpr (std::ranges::contiguous_range<T>) {
      const auto bytes = std::as_bytes(std::span(value));
      const Digest part = digest_of(bytes.data(), bytes.size());
      bytes_.append(part.begin(), part.end());
    } else {
      static_assert(std::has_unique_object_representations_v<T>);
      bytes_.append(reinterpret_cast<const char*>(&value), sizeof value);
    }
  }

  std::string bytes_;
};

// These take their arguments apart by position, so that a new member cannot be forgotten.

void add_settings(Hasher& hasher, const Settings& settings) {
  const auto& [exact, disabled_passes, vectorize_uniforms, link] = settings.compiler;
  hasher.add(exact, vectorize_uniforms, link, disabled_passes.size());
  for (const std::string& pass : disabled_passes) hasher.add(pass);
}

void add_shader(Hasher& hasher, const Shader& shader) {
  const auto& [stage, code, entry_point, constants, drops_second_source, gap] = shader;
  hasher.add(stage, code, std::string_view(entry_point), drops_second_source, gap,
             constants != nullptr ? constants->mapEntryCount : 0);
  if (constants == nullptr) return;
  // The bytes between the entries may be anything.
  for (const auto& entry : std::span(constants->pMapEntries, constants->mapEntryCount)) {
    hasher.add(entry.constantID, entry.size, bytes_of(*constants, entry));
  }
}

void add_job(Hasher& hasher, const Job& job) {
  [[maybe_unused]] const auto& [kind, shaders, layout, state, lowerings, idle_outputs, obstacle,
                                baked] = job;
  const auto& [all, bindings, push_constant_ranges] = layout;
  hasher.add(all, bindings, push_constant_ranges, lowerings, idle_outputs, obstacle, shaders.size(),
             baked.size());
  for (const BakedWord& word : baked) hasher.add(word.offset, word.value);
  for (const Shader& shader : shaders) add_shader(hasher, shader);
  // JSON has one name for all the floats that are not finite.
  if (lowerings.any()) hasher.add(json::print(state), state.color_output.blend_constants.values);
}

}  // namespace

Digest key_of(const Job& job, const Settings& settings) {
  Hasher hasher;
  hasher.add(std::string_view(kBuildId));
  add_settings(hasher, settings);
  add_job(hasher, job);
  return hasher.digest();
}

Digest checksum_of(const Digest& key, std::span<const std::byte> entry) {
  Hasher hasher;
  hasher.add(key, entry);
  return hasher.digest();
}

}  // namespace sinter::layer
