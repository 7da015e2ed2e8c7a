// The bytes that uniform buffers and push constants are known to hold.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <tuple>
#include <vector>

#include "sinter/uniforms.hpp"

namespace sinter::bake {

/// The bytes of a scalar, lowest first.
std::vector<uint8_t> bytes_of(uint64_t bits, uint32_t width);

class Contents {
 public:
  /// The last value for a byte counts.
  void put(const UniformPlace& place, std::span<const uint8_t> bytes);

  /// Each run of known bytes, in order.
  std::vector<UniformValue> ranges() const;

  bool empty() const { return buffers_.empty(); }
  /// Of a scalar of `width` bits, if every byte of it is known.
  std::optional<uint64_t> bits(const UniformPlace& place, uint32_t width) const;
  /// Whether any of the `count` bytes from `place` on is known.
  bool touches(const UniformPlace& place, uint64_t count) const;
  /// One past the last element, and one past the last offset in any element, that is known at the
  /// binding of `place`.
  UniformPlace end_of(const UniformPlace& place) const;

 private:
  using Key = std::tuple<bool, uint32_t, uint32_t, uint32_t>;
  using Bytes = std::vector<std::optional<uint8_t>>;

  static Key key_of(const UniformPlace& place);
  /// Up to `count`, as far as any is known.
  std::span<const std::optional<uint8_t>> from(const UniformPlace& place, uint64_t count) const;

  std::map<Key, Bytes> buffers_;
};

}  // namespace sinter::bake
