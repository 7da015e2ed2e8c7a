// The descriptor sets and pipeline layout of a `Layout`.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "device/context.hpp"
#include "device/layout.hpp"
#include "device/storage.hpp"

namespace sinter::device {

std::vector<VkDescriptorSetLayout> create_set_layouts(const Context& context, Scope& scope,
                                                      const Layout& layout);
std::vector<VkDescriptorSet> allocate_sets(const Context& context, Scope& scope,
                                           const Layout& layout,
                                           std::span<const VkDescriptorSetLayout> set_layouts);

class Descriptors {
 public:
  Descriptors(const Context& context, Scope& scope, const Layout& layout,
              std::span<const Storage> storage);

  VkPipelineLayout pipeline_layout() const { return pipeline_layout_; }
  void record_bind(VkCommandBuffer commands, VkPipelineBindPoint point, bool linear) const;

 private:
  const Context* context_;
  VkPipelineLayout pipeline_layout_{};
  /// With nearest samplers, then with linear ones.
  std::array<std::vector<VkDescriptorSet>, 2> sets_;
};

}  // namespace sinter::device
