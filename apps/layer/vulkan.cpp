#include "layer/vulkan.hpp"

#include <algorithm>
#include <cstddef>

#include "layer/loader.hpp"
#include "layer/settings.hpp"

namespace sinter::layer {
namespace {

/// 0 for a structure that is newer than the headers.
std::size_t size_of(VkStructureType type) {
  if (type == VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO_KHR) {
    return sizeof(VkPipelineCreateFlags2CreateInfoKHR);
  }
  if (type == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DYNAMIC_RENDERING_LOCAL_READ_FEATURES_KHR) {
    return sizeof(VkPhysicalDeviceDynamicRenderingLocalReadFeaturesKHR);
  }
  switch (type) {
#define SINTER_SIZE_OF(T, type) \
  case type: return sizeof(T);
    SINTER_STRUCTURES(SINTER_SIZE_OF)
#undef SINTER_SIZE_OF
    case VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO: return sizeof(VkLayerDeviceCreateInfo);
    default: return 0;
  }
}

}  // namespace

bool is_library(const VkGraphicsPipelineCreateInfo& info) {
  const auto* wide = find_in_chain<VkPipelineCreateFlags2CreateInfoKHR>(
      info.pNext, VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO_KHR);
  return ((wide != nullptr ? wide->flags : info.flags) & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR) != 0;
}

bool is_dynamic(const VkGraphicsPipelineCreateInfo& info, VkDynamicState state) {
  const VkPipelineDynamicStateCreateInfo* dynamic = info.pDynamicState;
  return dynamic != nullptr &&
         std::ranges::count(std::span(dynamic->pDynamicStates, dynamic->dynamicStateCount), state);
}

bool may_rasterize(const VkGraphicsPipelineCreateInfo& info) {
  return is_dynamic(info, VK_DYNAMIC_STATE_RASTERIZER_DISCARD_ENABLE) ||
         !info.pRasterizationState->rasterizerDiscardEnable;
}

bool Copies::can_edit(const void* chain, VkStructureType type) {
  const auto* at = static_cast<const VkBaseInStructure*>(chain);
  while (at != nullptr && at->sType != type && size_of(at->sType) != 0) at = at->pNext;
  return at != nullptr && size_of(at->sType) != 0;
}

void** Copies::reach(const void*& chain, VkStructureType type) {
  if (find_in_chain<VkBaseInStructure>(chain, type) == nullptr) return nullptr;
  if (!can_edit(chain, type)) {
    warn("cannot lower state: a pNext chain has a structure newer than the layer's Vulkan headers");
    throw CallFailed{VK_ERROR_INITIALIZATION_FAILED};
  }
  for (const void** link = &chain;;) {
    const VkStructureType found = static_cast<const VkBaseInStructure*>(*link)->sType;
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
