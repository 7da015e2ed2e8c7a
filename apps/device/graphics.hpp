// The render pass and fixed-function state of a `Graphics`.
#pragma once

#include <span>

#include "device/context.hpp"
#include "device/layout.hpp"
#include "device/storage.hpp"

namespace sinter::device {

class RenderPass {
 public:
  RenderPass(const Context& context, Scope& scope, Graphics graphics,
             std::span<const Resource> resources, std::span<const Storage> storage);

  VkPipeline create_pipeline(Scope& scope, VkPipelineLayout layout,
                             std::span<const VkPipelineShaderStageCreateInfo> stages) const;
  void record_draw(VkCommandBuffer commands, const Launch& launch) const;

 private:
  const Context* context_;
  Graphics graphics_;
  VkBuffer vertices_{};
  std::vector<VkBuffer> feedback_;
  VkRenderPass pass_{};
  VkFramebuffer framebuffer_{};
};

}  // namespace sinter::device
