// Making destination sets, as destination_layout.hpp describes them.
#pragma once

#include <map>

#include "layer/context.hpp"
#include "layer/emulation/destination_layout.hpp"

namespace sinter::layer {

/// Four floats.
using BlendConstants = std::array<std::byte, 16>;

/// What a destination set holds beside the attachments.
struct Contents {
  std::shared_ptr<const Twin> twin;
  /// The program's set in its place, if any is bound.
  VkDescriptorSet host{};
  std::optional<BlendConstants> constants;
};

/// Descriptor pools of one kind, made as they are needed.
class Pools {
 public:
  Pools(const Device& device, VkDescriptorPoolCreateFlags flags) : device_(device), flags_(flags) {}

  VkDescriptorSet allocate(const Twin& twin, std::uint32_t variable_count);
  /// No set is in use any longer.
  void recycle();

 private:
  struct Room {
    std::uint32_t sets = 0;
    std::uint32_t inline_blocks = 0;
    std::map<VkDescriptorType, std::uint32_t> descriptors;

    /// Changes nothing unless it returns true.
    bool take(const Room& part);
  };
  struct Pool {
    Owned<VkDescriptorPool> object;
    Room size;
    Room spare;
  };

  void add_pool(const Room& needed);

  const Device& device_;
  VkDescriptorPoolCreateFlags flags_;
  std::vector<Pool> pools_;
  /// Those before it count as full.
  std::size_t current_ = 0;
};

/// The sets of one command buffer. Each draw keeps the attachments and constants that it had.
class DestinationSets {
 public:
  explicit DestinationSets(const Device& device) : device_(device) {}

  /// For the sets that are made from now on. Views may be null.
  void set_attachments(std::vector<VkDescriptorImageInfo> attachments);
  VkDescriptorSet set_with(const Contents& contents);

  /// Takes on what must be done when a secondary command buffer is submitted.
  void include(const DestinationSets& other);
  /// Copies what the program may update until it submits the command buffer.
  void prepare_submission() const;
  /// The command buffer is no longer in use.
  void recycle();

 private:
  struct ConstantBuffer {
    std::unique_ptr<Piece> memory;
    Owned<VkBuffer> buffer;
  };

  VkDescriptorSet make(const Contents& contents);
  std::vector<VkCopyDescriptorSet> copy_host(const Contents& contents, VkDescriptorSet set,
                                             const SetOrigin& origin);
  VkDescriptorBufferInfo store(const BlendConstants& constants);
  ConstantBuffer make_buffer() const;

  const Device& device_;
  std::vector<VkDescriptorImageInfo> attachments_;
  /// The last set made, while its attachments are current.
  VkDescriptorSet last_set_{};
  Contents last_contents_;
  std::vector<std::shared_ptr<LateCopy>> late_copies_;

  /// Descriptors can be copied only between pools of one kind.
  Pools plain_pools_{device_, 0};
  Pools after_bind_pools_{device_, VK_DESCRIPTOR_POOL_CREATE_UPDATE_AFTER_BIND_BIT};
  std::vector<ConstantBuffer> buffers_;
  std::size_t stored_constants_ = 0;
};

}  // namespace sinter::layer
