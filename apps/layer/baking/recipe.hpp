#pragma once

#include <optional>
#include <variant>

#include "layer/baking/baker.hpp"

namespace sinter::layer {

/// A pipeline's create-info with everything that it refers to, to use again at any time.
class Recipe {
 public:
  /// Absent if the pipeline cannot have variants.
  static std::optional<Recipe> of(const Baker& baker, const VkComputePipelineCreateInfo& info);
  static std::optional<Recipe> of(const Baker& baker, const VkGraphicsPipelineCreateInfo& given);

  const HeldLayout& layout() const { return *layout_; }
  /// Of the stage to bake, alone.
  Job job() const;
  /// The same pipeline, with other code for that stage. Throws `CallFailed`.
  Owned<VkPipeline> create(const Baker& baker, const Words& code) const;

 private:
  using Stage = VkPipelineShaderStageCreateInfo;

  // Each copies what it is given, and returns whether it can be used.
  bool keep_layout(const Baker& baker, VkPipelineLayout layout, VkShaderStageFlags stage);
  bool keep_stage(const Baker& baker, Stage stage);
  bool keep_common(auto& info);
  bool keep_chain(const void*& chain);
  bool keep_state(VkGraphicsPipelineCreateInfo& info, Attachments attachments);

  std::variant<VkComputePipelineCreateInfo, VkGraphicsPipelineCreateInfo> info_;
  Copies copies_;
  std::shared_ptr<const HeldLayout> layout_;
  std::shared_ptr<const HeldRenderPass> render_pass_;
  /// Without their modules, whose code is in `code_`.
  std::vector<Stage> stages_;
  std::vector<std::shared_ptr<const Words>> code_;
  std::size_t baked_stage_ = 0;
};

}  // namespace sinter::layer
