// The functions of the next layer that this one calls. Those of a disabled extension are null.
#pragma once

#include "layer/vulkan.hpp"

namespace sinter::layer {

#define SINTER_INSTANCE_FUNCTIONS(X)    \
  X(CreateDevice)                       \
  X(DestroyInstance)                    \
  X(EnumerateDeviceExtensionProperties) \
  X(GetPhysicalDeviceFeatures)          \
  X(GetPhysicalDeviceFeatures2)         \
  X(GetPhysicalDeviceMemoryProperties)  \
  X(GetPhysicalDeviceProperties)        \
  X(GetPhysicalDeviceProperties2)       \
  X(GetPhysicalDeviceSurfaceCapabilitiesKHR)

#define SINTER_DRAW_FUNCTIONS(X)      \
  X(CmdDraw)                          \
  X(CmdDrawIndexed)                   \
  X(CmdDrawIndexedIndirect)           \
  X(CmdDrawIndexedIndirectCount)      \
  X(CmdDrawIndirect)                  \
  X(CmdDrawIndirectByteCountEXT)      \
  X(CmdDrawIndirectCount)             \
  X(CmdDrawMeshTasksEXT)              \
  X(CmdDrawMeshTasksIndirectCountEXT) \
  X(CmdDrawMeshTasksIndirectEXT)      \
  X(CmdDrawMultiEXT)                  \
  X(CmdDrawMultiIndexedEXT)

#define SINTER_DEVICE_FUNCTIONS(X)    \
  SINTER_DRAW_FUNCTIONS(X)            \
  X(AllocateCommandBuffers)           \
  X(AllocateDescriptorSets)           \
  X(AllocateMemory)                   \
  X(BeginCommandBuffer)               \
  X(BindBufferMemory)                 \
  X(CmdBeginRenderPass)               \
  X(CmdBeginRenderPass2)              \
  X(CmdBeginRendering)                \
  X(CmdBindDescriptorSets)            \
  X(CmdBindPipeline)                  \
  X(CmdExecuteCommands)               \
  X(CmdNextSubpass)                   \
  X(CmdNextSubpass2)                  \
  X(CmdPipelineBarrier)               \
  X(CmdPipelineBarrier2)              \
  X(CmdSetBlendConstants)             \
  X(CmdSetEvent2)                     \
  X(CmdWaitEvents)                    \
  X(CmdWaitEvents2)                   \
  X(CreateBuffer)                     \
  X(CreateComputePipelines)           \
  X(CreateDescriptorPool)             \
  X(CreateDescriptorSetLayout)        \
  X(CreateFramebuffer)                \
  X(CreateGraphicsPipelines)          \
  X(CreateImage)                      \
  X(CreateImageView)                  \
  X(CreatePipelineLayout)             \
  X(CreateRenderPass)                 \
  X(CreateRenderPass2)                \
  X(CreateShaderModule)               \
  X(CreateShadersEXT)                 \
  X(CreateSwapchainKHR)               \
  X(DestroyBuffer)                    \
  X(DestroyCommandPool)               \
  X(DestroyDescriptorPool)            \
  X(DestroyDescriptorSetLayout)       \
  X(DestroyDevice)                    \
  X(DestroyFramebuffer)               \
  X(DestroyPipeline)                  \
  X(DestroyPipelineLayout)            \
  X(DestroyRenderPass)                \
  X(DestroyShaderModule)              \
  X(EndCommandBuffer)                 \
  X(FreeCommandBuffers)               \
  X(FreeMemory)                       \
  X(GetBufferMemoryRequirements)      \
  X(GetDeviceImageMemoryRequirements) \
  X(MapMemory)                        \
  X(ResetDescriptorPool)              \
  X(UpdateDescriptorSets)

#define SINTER_DECLARE(name) PFN_vk##name name = nullptr;
struct InstanceFunctions {
  SINTER_INSTANCE_FUNCTIONS(SINTER_DECLARE)
};
struct DeviceFunctions {
  SINTER_DEVICE_FUNCTIONS(SINTER_DECLARE)
};
#undef SINTER_DECLARE

}  // namespace sinter::layer
