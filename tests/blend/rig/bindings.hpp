// A pipeline layout and its descriptor sets, for images that `device::Descriptors` cannot name.
#pragma once

#include <span>
#include <vector>

#include "device/context.hpp"

namespace sinter::test::blend {

inline constexpr std::uint32_t kPushConstantBytes = 128;

struct Binding {
  std::uint32_t set;
  std::uint32_t binding;
  VkDescriptorType type;
  /// With neither, the binding is only declared.
  VkImageView view{};
  VkBuffer buffer{};
};

class Bindings {
 public:
  Bindings(const device::Context& context, device::Scope& scope, VkShaderStageFlags stage,
           std::span<const Binding> bindings);

  VkPipelineLayout layout() const { return layout_; }
  void record(VkCommandBuffer commands, VkPipelineBindPoint point,
              std::span<const std::byte> push_constants) const;

 private:
  const device::Context* context_;
  VkShaderStageFlags stage_;
  VkPipelineLayout layout_{};
  std::vector<VkDescriptorSet> sets_;
};

}  // namespace sinter::test::blend
