// Vulkan's types, those that are newer than the oldest headers supported, and pNext chains.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

#include <vulkan_lists.inc>

// NOLINTBEGIN(readability-identifier-naming)
#ifndef VK_EXT_shader_object
VK_DEFINE_NON_DISPATCHABLE_HANDLE(VkShaderEXT)
struct VkShaderCreateInfoEXT {
  VkStructureType sType;
  const void* pNext;
  VkFlags flags;
  VkShaderStageFlagBits stage;
  VkShaderStageFlags nextStage;
  std::uint32_t codeType;
  std::size_t codeSize;
  const void* pCode;
  const char* pName;
  std::uint32_t setLayoutCount;
  const VkDescriptorSetLayout* pSetLayouts;
  std::uint32_t pushConstantRangeCount;
  const VkPushConstantRange* pPushConstantRanges;
  const VkSpecializationInfo* pSpecializationInfo;
};
inline constexpr std::uint32_t VK_SHADER_CODE_TYPE_SPIRV_EXT = 1;
inline constexpr VkFlags VK_SHADER_CREATE_LINK_STAGE_BIT_EXT = 1;
inline constexpr auto VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_OBJECT_FEATURES_EXT =
    static_cast<VkStructureType>(1000482000);
inline constexpr auto VK_STRUCTURE_TYPE_SHADER_CREATE_INFO_EXT =
    static_cast<VkStructureType>(1000482002);
using PFN_vkCreateShadersEXT = VkResult(VKAPI_PTR*)(VkDevice, std::uint32_t,
                                                    const VkShaderCreateInfoEXT*,
                                                    const VkAllocationCallbacks*, VkShaderEXT*);
using PFN_vkCmdBindShadersEXT = void(VKAPI_PTR*)(VkCommandBuffer, std::uint32_t,
                                                 const VkShaderStageFlagBits*, const VkShaderEXT*);
#endif

#ifndef VK_KHR_maintenance6
struct VkPushConstantsInfoKHR {
  VkStructureType sType;
  const void* pNext;
  VkPipelineLayout layout;
  VkShaderStageFlags stageFlags;
  std::uint32_t offset;
  std::uint32_t size;
  const void* pValues;
};
struct VkBindDescriptorSetsInfoKHR {
  VkStructureType sType;
  const void* pNext;
  VkShaderStageFlags stageFlags;
  VkPipelineLayout layout;
  std::uint32_t firstSet;
  std::uint32_t descriptorSetCount;
  const VkDescriptorSet* pDescriptorSets;
  std::uint32_t dynamicOffsetCount;
  const std::uint32_t* pDynamicOffsets;
};
struct VkPushDescriptorSetInfoKHR {
  VkStructureType sType;
  const void* pNext;
  VkShaderStageFlags stageFlags;
  VkPipelineLayout layout;
  std::uint32_t set;
  std::uint32_t descriptorWriteCount;
  const VkWriteDescriptorSet* pDescriptorWrites;
};
struct VkPushDescriptorSetWithTemplateInfoKHR {
  VkStructureType sType;
  const void* pNext;
  VkDescriptorUpdateTemplate descriptorUpdateTemplate;
  VkPipelineLayout layout;
  std::uint32_t set;
  const void* pData;
};
inline constexpr auto VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_6_FEATURES_KHR =
    static_cast<VkStructureType>(1000545000);
inline constexpr auto VK_STRUCTURE_TYPE_BIND_DESCRIPTOR_SETS_INFO_KHR =
    static_cast<VkStructureType>(1000545003);
inline constexpr auto VK_STRUCTURE_TYPE_PUSH_DESCRIPTOR_SET_INFO_KHR =
    static_cast<VkStructureType>(1000545005);
inline constexpr auto VK_STRUCTURE_TYPE_PUSH_DESCRIPTOR_SET_WITH_TEMPLATE_INFO_KHR =
    static_cast<VkStructureType>(1000545006);
inline constexpr auto VK_STRUCTURE_TYPE_PUSH_CONSTANTS_INFO_KHR =
    static_cast<VkStructureType>(1000545004);
#endif
#ifndef VK_VERSION_1_4
using PFN_vkCmdPushConstants2 = void(VKAPI_PTR*)(VkCommandBuffer, const VkPushConstantsInfoKHR*);
using PFN_vkCmdBindDescriptorSets2 = void(VKAPI_PTR*)(VkCommandBuffer,
                                                      const VkBindDescriptorSetsInfoKHR*);
using PFN_vkCmdPushDescriptorSet = PFN_vkCmdPushDescriptorSetKHR;
using PFN_vkCmdPushDescriptorSet2 = void(VKAPI_PTR*)(VkCommandBuffer,
                                                     const VkPushDescriptorSetInfoKHR*);
using PFN_vkCmdPushDescriptorSetWithTemplate = PFN_vkCmdPushDescriptorSetWithTemplateKHR;
using PFN_vkCmdPushDescriptorSetWithTemplate2 =
    void(VKAPI_PTR*)(VkCommandBuffer, const VkPushDescriptorSetWithTemplateInfoKHR*);
using PFN_vkCmdSetLineStipple = PFN_vkCmdSetLineStippleEXT;
using PFN_vkCmdBindIndexBuffer2 = void(VKAPI_PTR*)(VkCommandBuffer, VkBuffer, VkDeviceSize,
                                                   VkDeviceSize, VkIndexType);
#endif

#ifndef VK_KHR_maintenance5
struct VkPipelineCreateFlags2CreateInfoKHR {
  VkStructureType sType;
  const void* pNext;
  VkFlags64 flags;
};
inline constexpr auto VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO_KHR =
    static_cast<VkStructureType>(1000470005);
#endif

#ifndef VK_KHR_dynamic_rendering_local_read
struct VkPhysicalDeviceDynamicRenderingLocalReadFeaturesKHR {
  VkStructureType sType;
  void* pNext;
  VkBool32 dynamicRenderingLocalRead;
};
inline constexpr auto VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DYNAMIC_RENDERING_LOCAL_READ_FEATURES_KHR =
    static_cast<VkStructureType>(1000232000);
inline constexpr auto VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_LOCATION_INFO_KHR =
    static_cast<VkStructureType>(1000232001);
#endif
// NOLINTEND(readability-identifier-naming)

namespace sinter::layer {

/// A Vulkan call cannot go on. The hook that it is thrown in returns `result`.
struct CallFailed {
  VkResult result;
};

inline void check(VkResult result) {
  if (result < VK_SUCCESS) throw CallFailed{result};
}

template <class Container>
std::uint32_t count_of(const Container& items) {
  return static_cast<std::uint32_t>(items.size());
}

/// The sType of a structure of the Vulkan header. For any other it does not compile.
template <class T>
inline constexpr VkStructureType kTypeOf = T::kIsNotInTheHeader;
#define SINTER_TYPE_OF(T, type) \
  template <>                   \
  inline constexpr VkStructureType kTypeOf<T> = type;
SINTER_STRUCTURES(SINTER_TYPE_OF)
#undef SINTER_TYPE_OF

template <class T>
const T* find_in_chain(const void* chain, VkStructureType type = kTypeOf<T>) {
  for (auto* at = static_cast<const VkBaseInStructure*>(chain); at != nullptr; at = at->pNext) {
    if (at->sType == type) return reinterpret_cast<const T*>(at);
  }
  return nullptr;
}

/// For a chain that a query fills in.
template <class T>
T* find_in_output(void* chain) {
  return const_cast<T*>(find_in_chain<T>(chain));
}

bool is_library(const VkGraphicsPipelineCreateInfo& info);
bool is_dynamic(const VkGraphicsPipelineCreateInfo& info, VkDynamicState state);
bool may_rasterize(const VkGraphicsPipelineCreateInfo& info);

/// Copies of the application's structures, which are const and last for only one call.
class Copies {
 public:
  /// Points `items` at a copy with room for `extra` more, which it returns.
  template <class T>
  std::span<T> edit(const T*& items, std::size_t count, std::size_t extra = 0) {
    auto copy = std::make_shared<std::vector<T>>(items, items + count);
    copy->resize(count + extra);
    owned_.push_back(copy);
    items = copy->data();
    return *copy;
  }

  template <class T>
  T& edit(const T*& item) {
    return edit(item, 1).front();
  }

  /// Whether `chain` has a structure of `type`, and it and those before it have known sizes.
  static bool can_edit(const void* chain, VkStructureType type);

  /// Copies `chain` as far as its structure of `type`, which it returns. Null if there is none. The
  /// call fails if there is one that cannot be edited.
  template <class T>
  T* edit_in_chain(const void*& chain, VkStructureType type = kTypeOf<T>) {
    void* const* link = reach(chain, type);
    return link != nullptr ? static_cast<T*>(*link) : nullptr;
  }

  /// Takes a structure out of `chain`, on the same terms.
  void remove_from_chain(const void*& chain, VkStructureType type);

 private:
  void** reach(const void*& chain, VkStructureType type);

  std::vector<std::shared_ptr<void>> owned_;
};

}  // namespace sinter::layer
