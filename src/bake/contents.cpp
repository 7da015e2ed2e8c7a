#include "bake/contents.hpp"

#include <algorithm>

namespace sinter::bake {

std::vector<uint8_t> bytes_of(uint64_t bits, uint32_t width) {
  std::vector<uint8_t> bytes(width / 8);
  for (size_t i = 0; i < bytes.size(); ++i) bytes[i] = static_cast<uint8_t>(bits >> 8 * i);
  return bytes;
}

Contents::Key Contents::key_of(const UniformPlace& place) {
  return place.push_constants ? Key{true, 0, 0, 0}
                              : Key{false, place.set, place.binding, place.element};
}

void Contents::put(const UniformPlace& place, std::span<const uint8_t> bytes) {
  if (bytes.empty()) return;
  Bytes& buffer = buffers_[key_of(place)];
  buffer.resize(std::max(buffer.size(), place.offset + bytes.size()));
  std::ranges::copy(bytes, buffer.begin() + place.offset);
}

std::vector<UniformValue> Contents::ranges() const {
  std::vector<UniformValue> ranges;
  for (const auto& [key, bytes] : buffers_) {
    const auto& [is_push, set, binding, element] = key;
    for (uint32_t offset = 0; offset < bytes.size(); ++offset) {
      const std::optional<uint8_t> byte = bytes[offset];
      if (!byte) continue;
      if (offset == 0 || !bytes[offset - 1])
        ranges.push_back({.place = {is_push, set, binding, element, offset}});
      ranges.back().bytes.push_back(*byte);
    }
  }
  return ranges;
}

std::span<const std::optional<uint8_t>> Contents::from(const UniformPlace& place,
                                                       uint64_t count) const {
  const auto found = buffers_.find(key_of(place));
  if (found == buffers_.end() || place.offset >= found->second.size()) return {};
  const auto rest = std::span(found->second).subspan(place.offset);
  return rest.first(static_cast<size_t>(std::min<uint64_t>(count, rest.size())));
}

std::optional<uint64_t> Contents::bits(const UniformPlace& place, uint32_t width) const {
  uint64_t bits = 0;
  uint32_t known = 0;
  for (const std::optional<uint8_t> byte : from(place, width / 8)) {
    if (!byte) break;
    bits |= uint64_t{*byte} << known;
    known += 8;
  }
  return known == width ? std::optional(bits) : std::nullopt;
}

bool Contents::touches(const UniformPlace& place, uint64_t count) const {
  return std::ranges::any_of(from(place, count),
                             [](std::optional<uint8_t> byte) { return byte.has_value(); });
}

UniformPlace Contents::end_of(const UniformPlace& place) const {
  UniformPlace end = place;
  end.element = UINT32_MAX;
  const auto last = buffers_.upper_bound(key_of(end));
  end.element = end.offset = 0;
  for (auto at = buffers_.lower_bound(key_of(end)); at != last; ++at) {
    end.element = std::get<3>(at->first) + 1;
    end.offset = std::max(end.offset, static_cast<uint32_t>(at->second.size()));
  }
  return end;
}

}  // namespace sinter::bake
