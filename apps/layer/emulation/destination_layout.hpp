// Where a pipeline layout has the descriptors from which a lowered shader reads attachments and
// blend constants: the destination set.
//
// That is one more set, after the program's. If the device has no more, one of the program's sets
// is its host, and the destination set is a wider copy of that. Only the twin of the pipeline
// layout, which lowered pipelines are made with, has it. The program's own set layouts, pools and
// sets stay as they are, so its updates, templates and copies mean what they did.
#pragma once

#include "layer/objects.hpp"

namespace sinter::layer {

struct Device;

/// The destination set has a binding for each colour attachment, and then one for the constants.
inline constexpr std::uint32_t kDestinationBindings = state::kMaxAttachments + 1;

struct Twin {
  /// The layer's bindings follow the host's, but for one of variable count, which must stay last.
  Gap gap;
  /// What the device's limits leave room for.
  std::uint32_t attachment_count = 0;
  bool has_constants = false;

  /// Empty if the set is not one of the program's.
  SetLayout host;
  /// The program may write a descriptor of it between two draws, if no earlier one has used that.
  /// No late copy is allowed there, so each draw needs its own.
  bool host_may_change = false;
  /// With the layer's bindings.
  SetLayout whole;
  Owned<VkDescriptorSetLayout> set_layout;
  Owned<VkPipelineLayout> object;

  bool moves_a_binding() const {
    return !host.bindings.empty() && host.bindings.back().binding >= gap.binding;
  }
  std::uint32_t constants_binding() const { return gap.binding + state::kMaxAttachments; }
};

/// For the layout that `info` describes.
std::shared_ptr<const Twin> make_twin(Device& device, VkPipelineLayoutCreateInfo info,
                                      const Layout& layout);

}  // namespace sinter::layer
