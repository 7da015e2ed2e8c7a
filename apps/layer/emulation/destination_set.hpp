// The descriptor set from which a lowered shader reads attachments and blend constants.
#pragma once

#include "layer/context.hpp"

namespace sinter::layer {

using BlendConstants = std::array<float, 4>;

/// The sets of one command buffer. None changes once it is made, so each draw keeps its own.
class DestinationSets {
 public:
  explicit DestinationSets(Device& device) : device_(device) {}

  /// `attachments` may have null views, and `constants` may be null.
  VkDescriptorSet make(const Layout& layout, std::span<const VkDescriptorImageInfo> attachments,
                       const BlendConstants* constants);

  /// The command buffer is no longer in use.
  void recycle();

 private:
  /// Room for a fixed number of sets. The buffer is made only if some set needs it.
  struct Block {
    Owned<VkDescriptorPool> pool;
    Owned<VkDeviceMemory> memory;
    Owned<VkBuffer> buffer;
    std::byte* mapped = nullptr;
  };

  Owned<VkDescriptorPool> make_pool() const;
  void add_buffer(Block& block) const;

  Device& device_;
  std::vector<Block> blocks_;
  std::size_t used_ = 0;
};

}  // namespace sinter::layer
