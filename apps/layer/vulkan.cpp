#include "layer/vulkan.hpp"

#include <cstddef>

namespace sinter::layer {
namespace {

/// Of the structures in the chains that the layer edits. 0 for any other.
std::size_t size_of(VkStructureType type) {
#define SINTER_SIZE(name, Type) \
  case VK_STRUCTURE_TYPE_##name: return sizeof(Type)
  switch (static_cast<int>(type)) {
    SINTER_SIZE(SHADER_MODULE_CREATE_INFO, VkShaderModuleCreateInfo);
    SINTER_SIZE(SHADER_MODULE_VALIDATION_CACHE_CREATE_INFO_EXT,
                VkShaderModuleValidationCacheCreateInfoEXT);
    SINTER_SIZE(DEBUG_UTILS_OBJECT_NAME_INFO_EXT, VkDebugUtilsObjectNameInfoEXT);
    SINTER_SIZE(PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO,
                VkPipelineShaderStageRequiredSubgroupSizeCreateInfo);
    SINTER_SIZE(PIPELINE_ROBUSTNESS_CREATE_INFO_EXT, VkPipelineRobustnessCreateInfoEXT);
    SINTER_SIZE(PIPELINE_CREATION_FEEDBACK_CREATE_INFO, VkPipelineCreationFeedbackCreateInfo);
    SINTER_SIZE(PIPELINE_CREATE_FLAGS_2_CREATE_INFO_KHR, VkPipelineCreateFlags2CreateInfoKHR);
    SINTER_SIZE(PIPELINE_RENDERING_CREATE_INFO, VkPipelineRenderingCreateInfo);
    SINTER_SIZE(PIPELINE_DISCARD_RECTANGLE_STATE_CREATE_INFO_EXT,
                VkPipelineDiscardRectangleStateCreateInfoEXT);
    SINTER_SIZE(PIPELINE_FRAGMENT_SHADING_RATE_STATE_CREATE_INFO_KHR,
                VkPipelineFragmentShadingRateStateCreateInfoKHR);
    SINTER_SIZE(IMAGE_VIEW_USAGE_CREATE_INFO, VkImageViewUsageCreateInfo);
    SINTER_SIZE(IMAGE_VIEW_MIN_LOD_CREATE_INFO_EXT, VkImageViewMinLodCreateInfoEXT);
    SINTER_SIZE(SAMPLER_YCBCR_CONVERSION_INFO, VkSamplerYcbcrConversionInfo);
    SINTER_SIZE(FRAMEBUFFER_ATTACHMENTS_CREATE_INFO, VkFramebufferAttachmentsCreateInfo);
    default: return 0;
  }
#undef SINTER_SIZE
}

}  // namespace

void** Copies::reach(const void*& chain, VkStructureType type) {
  if (find_in_chain<VkBaseInStructure>(chain, type) == nullptr) return nullptr;
  for (const void** link = &chain;;) {
    const VkStructureType found = static_cast<const VkBaseInStructure*>(*link)->sType;
    if (size_of(found) == 0) return nullptr;
    const auto* bytes = static_cast<const std::byte*>(*link);
    std::byte* copy = edit(bytes, size_of(found)).data();
    *link = copy;
    if (found == type) return const_cast<void**>(link);
    link = reinterpret_cast<const void**>(copy + offsetof(VkBaseInStructure, pNext));
  }
}

void Copies::remove_from_chain(const void*& chain, VkStructureType type) {
  if (void** link = reach(chain, type)) *link = static_cast<VkBaseOutStructure*>(*link)->pNext;
}

}  // namespace sinter::layer
