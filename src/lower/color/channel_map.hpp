// An attachment's swizzle. A shader's colour has components, and the image stores channels. Reading
// applies the swizzle, as sampling does. Writing undoes it: a channel takes the first component
// that reads it, and one that none reads is padding.
//
//     RRRG      read: (r, g) => (r, r, r, g)      write: (r, g, b, a) => (r, a)
#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "sinter/state.hpp"
#include "stage/term.hpp"

namespace sinter::lowering {

using namespace stage;

class ChannelMap {
 public:
  using Lanes = std::array<uint32_t, 4>;
  static constexpr Lanes kInOrder = {0, 1, 2, 3};
  /// What a component may read, besides the channels 0 to 3.
  static constexpr uint32_t kReadsZero = 4;
  static constexpr uint32_t kReadsOne = 5;

  ChannelMap() = default;
  /// For an image that has `channels`, as VkColorComponentFlags. `key` is the attachment's.
  ChannelMap(const state::Swizzle& swizzle, uint32_t channels, const std::string& key);

  bool is_identity() const { return is_identity_; }
  /// What each component reads.
  const Lanes& reads() const { return reads_; }
  /// The component that is put out for each channel. For padding, it is the one in the same lane.
  const Lanes& writes() const { return writes_; }
  /// As VkColorComponentFlags: the component that `channel` stores, or 0 for padding.
  uint32_t flag_of(uint32_t channel) const {
    return reads_[writes_[channel]] == channel ? 1U << writes_[channel] : 0;
  }
  /// The components that are stored, and the channels that store any of `components`.
  uint32_t components() const { return flag_of(0) | flag_of(1) | flag_of(2) | flag_of(3); }
  uint32_t channels_of(uint32_t components) const;

  Term to_components(const Term& texel) const;
  Term to_channels(const Term& color) const {
    return is_identity_ ? color : color.swizzle(writes_);
  }

 private:
  Lanes reads_ = kInOrder;
  Lanes writes_ = kInOrder;
  bool is_identity_ = true;
};

/// The VkComponentSwizzle that picks `lane`.
constexpr uint32_t swizzle_of_lane(uint32_t lane) { return lane + 3; }

}  // namespace sinter::lowering
