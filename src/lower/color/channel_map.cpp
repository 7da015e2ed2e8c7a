#include "lower/color/channel_map.hpp"

#include "lower/shader.hpp"

namespace sinter::lowering {

ChannelMap::ChannelMap(const state::Swizzle& swizzle, uint32_t channels, const std::string& key) {
  // From the last, so that the first to read a channel is the one that writes it.
  for (uint32_t i = 4; i-- != 0;) {
    const std::array by_swizzle = {i, kReadsZero, kReadsOne, 0U, 1U, 2U, 3U};
    if (swizzle[i] >= by_swizzle.size())
      bad_state(key + ".swizzle", swizzle[i], " is not a VkComponentSwizzle");
    const uint32_t named = reads_[i] = by_swizzle[swizzle[i]];
    is_identity_ = is_identity_ && named == i;
    if ((channels >> named & 1) != 0) {
      writes_[named] = i;
    } else if (named < kReadsZero) {
      reads_[i] = named == 3 ? kReadsOne : kReadsZero;
    }
  }
}

uint32_t ChannelMap::channels_of(uint32_t components) const {
  uint32_t channels = 0;
  for (const uint32_t channel : kInOrder) {
    if ((flag_of(channel) & components) != 0) channels |= 1U << channel;
  }
  return channels;
}

Term ChannelMap::to_components(const Term& texel) const {
  return is_identity_ ? texel
                      : pick_lanes(texel, constant(texel.builder(), kFloat, {0, 1}), reads_);
}

}  // namespace sinter::lowering
