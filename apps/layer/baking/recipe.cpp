// Where Vulkan says that a pointer is ignored, it may be anything, and must not be followed.

#include "layer/baking/recipe.hpp"

#include <cstring>

#include "layer/declarations.hpp"

namespace sinter::layer {
namespace {

/// The structures of a chain that have no pointers or handles, or none that `Recipe` overlooks.
constexpr std::array kCopiedStructures = {
    VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO_KHR,
    kTypeOf<VkPipelineColorBlendAdvancedStateCreateInfoEXT>,
    kTypeOf<VkPipelineColorWriteCreateInfoEXT>,
    kTypeOf<VkPipelineCreationFeedbackCreateInfo>,
    kTypeOf<VkPipelineFragmentShadingRateStateCreateInfoKHR>,
    kTypeOf<VkPipelineRasterizationConservativeStateCreateInfoEXT>,
    kTypeOf<VkPipelineRasterizationDepthClipStateCreateInfoEXT>,
    VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_LINE_STATE_CREATE_INFO_EXT,
    kTypeOf<VkPipelineRasterizationProvokingVertexStateCreateInfoEXT>,
    kTypeOf<VkPipelineRenderingCreateInfo>,
    VK_STRUCTURE_TYPE_PIPELINE_ROBUSTNESS_CREATE_INFO_EXT,
    kTypeOf<VkPipelineShaderStageRequiredSubgroupSizeCreateInfo>,
    kTypeOf<VkPipelineTessellationDomainOriginStateCreateInfo>,
    kTypeOf<VkPipelineViewportDepthClipControlCreateInfoEXT>};

/// These ask something of one call, or name a pipeline that may be gone.
constexpr VkPipelineCreateFlags kFlagsOfTheCall =
    VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT |
    VK_PIPELINE_CREATE_EARLY_RETURN_ON_FAILURE_BIT | VK_PIPELINE_CREATE_DERIVATIVE_BIT;

/// Copies an array, unless it is ignored.
template <class T>
void keep_items(Copies& copies, const T*& items, std::size_t count, bool is_ignored = false) {
  if (is_ignored || count == 0) items = nullptr;
  if (items != nullptr) copies.edit(items, count);
}

/// For a chain that has been copied.
template <class T>
T* find_copy(const void* chain, VkStructureType type = kTypeOf<T>) {
  return const_cast<T*>(find_in_chain<T>(chain, type));
}

Attachments attachments_of(const VkPipelineRenderingCreateInfo* rendering) {
  if (rendering == nullptr) return {};
  return {rendering->colorAttachmentCount != 0,
          rendering->depthAttachmentFormat != VK_FORMAT_UNDEFINED ||
              rendering->stencilAttachmentFormat != VK_FORMAT_UNDEFINED};
}

/// Vulkan once required blend state for these and now ignores it, so it can be neither read nor
/// left out.
bool has_only_unused_colors(const VkPipelineRenderingCreateInfo& rendering) {
  const std::span formats(rendering.pColorAttachmentFormats, rendering.colorAttachmentCount);
  return !formats.empty() &&
         std::ranges::count(formats, VK_FORMAT_UNDEFINED) == std::ssize(formats);
}

void keep_arrays(Copies& copies, const VkGraphicsPipelineCreateInfo& /*info*/,
                 VkPipelineVertexInputStateCreateInfo& input) {
  keep_items(copies, input.pVertexBindingDescriptions, input.vertexBindingDescriptionCount);
  keep_items(copies, input.pVertexAttributeDescriptions, input.vertexAttributeDescriptionCount);
}

void keep_arrays(Copies& copies, const VkGraphicsPipelineCreateInfo& info,
                 VkPipelineViewportStateCreateInfo& state) {
  keep_items(copies, state.pViewports, state.viewportCount,
             is_dynamic(info, VK_DYNAMIC_STATE_VIEWPORT) ||
                 is_dynamic(info, VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT));
  keep_items(copies, state.pScissors, state.scissorCount,
             is_dynamic(info, VK_DYNAMIC_STATE_SCISSOR) ||
                 is_dynamic(info, VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT));
}

void keep_arrays(Copies& copies, const VkGraphicsPipelineCreateInfo& info,
                 VkPipelineMultisampleStateCreateInfo& state) {
  keep_items(copies, state.pSampleMask, state.rasterizationSamples > VK_SAMPLE_COUNT_32_BIT ? 2 : 1,
             is_dynamic(info, VK_DYNAMIC_STATE_SAMPLE_MASK_EXT));
}

void keep_arrays(Copies& copies, const VkGraphicsPipelineCreateInfo& info,
                 VkPipelineColorBlendStateCreateInfo& blend) {
  if (is_dynamic(info, VK_DYNAMIC_STATE_COLOR_BLEND_ENABLE_EXT) &&
      is_dynamic(info, VK_DYNAMIC_STATE_COLOR_BLEND_EQUATION_EXT) &&
      is_dynamic(info, VK_DYNAMIC_STATE_COLOR_WRITE_MASK_EXT)) {
    // No member counts, but on some devices the array must be there.
    if (blend.pAttachments != nullptr) copies.edit(blend.pAttachments, 0, blend.attachmentCount);
  } else {
    keep_items(copies, blend.pAttachments, blend.attachmentCount);
  }
  if (auto* writes = find_copy<VkPipelineColorWriteCreateInfoEXT>(blend.pNext)) {
    keep_items(copies, writes->pColorWriteEnables, writes->attachmentCount);
  }
}

void keep_arrays(Copies& copies, const VkGraphicsPipelineCreateInfo& /*info*/,
                 VkPipelineDynamicStateCreateInfo& state) {
  keep_items(copies, state.pDynamicStates, state.dynamicStateCount);
}

}  // namespace

std::optional<Recipe> Recipe::of(const Baker& baker, const VkComputePipelineCreateInfo& info) {
  Recipe recipe;
  if (recipe.keep_layout(baker, info.layout, VK_SHADER_STAGE_COMPUTE_BIT) &&
      recipe.keep_common(recipe.info_.emplace<VkComputePipelineCreateInfo>(info)) &&
      recipe.keep_stage(baker, info.stage)) {
    return recipe;
  }
  return std::nullopt;
}

std::optional<Recipe> Recipe::of(const Baker& baker, const VkGraphicsPipelineCreateInfo& given) {
  Recipe recipe;
  auto& info = recipe.info_.emplace<VkGraphicsPipelineCreateInfo>(given);
  // A library, or a pipeline that is made of some, has a structure that is not copied.
  if (is_library(info) || !recipe.keep_common(info) ||
      !recipe.keep_layout(baker, info.layout, VK_SHADER_STAGE_FRAGMENT_BIT)) {
    return std::nullopt;
  }
  for (const Stage& stage : std::span(info.pStages, info.stageCount)) {
    if (!recipe.keep_stage(baker, stage)) return std::nullopt;
  }
  const auto fragment =
      std::ranges::find(recipe.stages_, VK_SHADER_STAGE_FRAGMENT_BIT, &Stage::stage);
  if (fragment == recipe.stages_.end() || !may_rasterize(info)) return std::nullopt;
  recipe.baked_stage_ = static_cast<std::size_t>(fragment - recipe.stages_.begin());

  if (info.renderPass)
    recipe.copies_.remove_from_chain(info.pNext, kTypeOf<VkPipelineRenderingCreateInfo>);
  auto* rendering = find_copy<VkPipelineRenderingCreateInfo>(info.pNext);
  if (rendering != nullptr) {
    if (has_only_unused_colors(*rendering)) return std::nullopt;
    keep_items(recipe.copies_, rendering->pColorAttachmentFormats, rendering->colorAttachmentCount);
  }
  recipe.render_pass_ = baker.render_passes.find(info.renderPass);
  if (info.renderPass && !recipe.render_pass_) return std::nullopt;
  const Attachments attachments =
      info.renderPass ? recipe.render_pass_->subpasses.at(info.subpass) : attachments_of(rendering);
  if (!recipe.keep_state(info, attachments)) return std::nullopt;
  return recipe;
}

bool Recipe::keep_layout(const Baker& baker, VkPipelineLayout layout, VkShaderStageFlags stage) {
  layout_ = baker.layouts.find(layout);
  return layout_ && std::ranges::any_of(layout_->ranges, [&](const VkPushConstantRange& range) {
           return (range.stageFlags & stage) != 0;
         });
}

bool Recipe::keep_stage(const Baker& baker, Stage stage) {
  const std::shared_ptr<const Words> code = baker.modules.find(stage.module);
  if (!code || !keep_chain(stage.pNext)) return false;
  const auto bytes = std::as_bytes(std::span(*code));
  // A baked depth could differ in its last bit from that of another pass.
  if (declares_transform_feedback(bytes) || declares_depth_output(bytes)) return false;
  copies_.edit(stage.pName, std::strlen(stage.pName) + 1);
  if (stage.pSpecializationInfo != nullptr) {
    VkSpecializationInfo& constants = copies_.edit(stage.pSpecializationInfo);
    const auto* data = static_cast<const std::byte*>(constants.pData);
    keep_items(copies_, constants.pMapEntries, constants.mapEntryCount);
    keep_items(copies_, data, constants.dataSize);
    constants.pData = data;
  }
  stages_.push_back(stage);
  code_.push_back(code);
  return true;
}

bool Recipe::keep_common(auto& info) {
  if (!keep_chain(info.pNext)) return false;
  copies_.remove_from_chain(info.pNext, kTypeOf<VkPipelineCreationFeedbackCreateInfo>);
  if (auto* wide = find_copy<VkPipelineCreateFlags2CreateInfoKHR>(
          info.pNext, VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO_KHR)) {
    wide->flags &= ~VkFlags64{kFlagsOfTheCall};
  }
  info.flags &= ~kFlagsOfTheCall;
  info.basePipelineHandle = {};
  info.basePipelineIndex = -1;
  return true;
}

bool Recipe::keep_chain(const void*& chain) {
  const VkBaseInStructure* last = nullptr;
  for (auto* at = static_cast<const VkBaseInStructure*>(chain); at != nullptr; at = at->pNext) {
    if (std::ranges::count(kCopiedStructures, at->sType) == 0) return false;
    last = at;
  }
  // If that is not the end of the copy, its type came twice.
  return last == nullptr ||
         copies_.edit_in_chain<VkBaseInStructure>(chain, last->sType)->pNext == nullptr;
}

bool Recipe::keep_state(VkGraphicsPipelineCreateInfo& info, Attachments attachments) {
  const auto keep = [&]<class T>(const T*& state, bool is_used) {
    if (!is_used) state = nullptr;
    if (state == nullptr) return true;
    T& copy = copies_.edit(state);
    if (!keep_chain(copy.pNext)) return false;
    if constexpr (requires { keep_arrays(copies_, info, copy); }) keep_arrays(copies_, info, copy);
    return true;
  };
  const auto has_stage = [&](VkShaderStageFlagBits stage) {
    return std::ranges::count(stages_, stage, &Stage::stage) != 0;
  };
  const bool has_vertices = has_stage(VK_SHADER_STAGE_VERTEX_BIT);
  return keep(info.pDynamicState, true) &&
         keep(info.pVertexInputState,
              has_vertices && !is_dynamic(info, VK_DYNAMIC_STATE_VERTEX_INPUT_EXT)) &&
         keep(info.pInputAssemblyState, has_vertices) &&
         keep(info.pTessellationState, has_stage(VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT)) &&
         keep(info.pViewportState, true) && keep(info.pRasterizationState, true) &&
         keep(info.pMultisampleState, true) &&
         keep(info.pDepthStencilState, attachments.depth_or_stencil) &&
         keep(info.pColorBlendState, attachments.colors);
}

Job Recipe::job() const {
  const Stage& stage = stages_[baked_stage_];
  return {.kind = stage.stage == VK_SHADER_STAGE_COMPUTE_BIT ? "compute" : "graphics",
          .shaders = {{stage.stage, std::as_bytes(std::span(*code_[baked_stage_])), stage.pName,
                       stage.pSpecializationInfo}}};
}

Owned<VkPipeline> Recipe::create(const Baker& baker, const Words& code) const {
  const VkDevice device = baker.device.handle;
  std::vector<Stage> stages = stages_;
  std::vector<Owned<VkShaderModule>> modules;
  for (std::size_t i = 0; i < stages.size(); ++i) {
    modules.push_back(make_module(device, baker.next, i == baked_stage_ ? code : *code_[i]));
    stages[i].module = modules.back().get();
  }
  // The program's VkPipelineCache may be gone, or be for one thread.
  const auto create_with = [&](auto function, const auto& info) {
    const auto create_one = [&](VkDevice, auto* one, std::nullptr_t, VkPipeline* pipeline) {
      return function(device, {}, 1, one, nullptr, pipeline);
    };
    return Owned<VkPipeline>(device, create_one, baker.next.DestroyPipeline, info);
  };
  if (const auto* compute = std::get_if<VkComputePipelineCreateInfo>(&info_)) {
    VkComputePipelineCreateInfo info = *compute;
    info.stage = stages.front();
    return create_with(baker.next.CreateComputePipelines, info);
  }
  VkGraphicsPipelineCreateInfo info = std::get<VkGraphicsPipelineCreateInfo>(info_);
  info.pStages = stages.data();
  return create_with(baker.next.CreateGraphicsPipelines, info);
}

}  // namespace sinter::layer
