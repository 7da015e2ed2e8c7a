// VK_LAYER_SINTER_lacking: a device without logic ops, dual-source blending, clip or cull
// distances, or vertex formats of three narrow channels, or one that is scaled.
//
// It refuses any use of them and, unless SINTER_LOWER is "missing", any blending at all. It also
// refuses reads of a colour attachment that are not in rasterisation order, which lavapipe would
// get right anyway.

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <spirv/unified1/spirv.hpp>

#include "tests/layer/layers/plumbing.hpp"

namespace sinter::test {
namespace {

using namespace layer;

/// For each module, whether it reads an input attachment.
auto& readers = *new Registry<VkShaderModule, const bool>;
std::atomic<bool> has_ordered_pipeline;

void refuse_if(bool is_used, const char* what) {
  if (!is_used) return;
  std::fprintf(stderr, "refused by the lacking layer: %s\n", what);
  throw CallFailed{VK_ERROR_FEATURE_NOT_PRESENT};
}

void hide(VkPhysicalDeviceFeatures& features) {
  features.logicOp = features.dualSrcBlend = features.shaderClipDistance = VK_FALSE;
  features.shaderCullDistance = VK_FALSE;
}

void hide(VkPhysicalDeviceProperties& properties) {
  properties.limits.maxFragmentDualSrcAttachments = properties.limits.maxClipDistances = 0;
  properties.limits.maxCullDistances = 0;
}

bool is_hidden(VkFormat format) {
  return (format >= VK_FORMAT_R8G8B8_UNORM && format <= VK_FORMAT_B8G8R8_SRGB) ||
         (format >= VK_FORMAT_R16G16B16_UNORM && format <= VK_FORMAT_R16G16B16_SFLOAT) ||
         format == VK_FORMAT_A2B10G10R10_SSCALED_PACK32;
}

void query_format(LayerInstance& instance, VkPhysicalDevice physical, VkFormat format,
                  VkFormatProperties* answer) {
  instance.next.GetPhysicalDeviceFormatProperties(physical, format, answer);
  if (is_hidden(format)) answer->bufferFeatures = 0;
}

template <class Answer, auto kNext>
void query(LayerInstance& instance, VkPhysicalDevice physical, Answer* answer) {
  (instance.next.*kNext)(physical, answer);
  if constexpr (requires { answer->features; }) {
    hide(answer->features);
  } else if constexpr (requires { answer->properties; }) {
    hide(answer->properties);
  } else {
    hide(*answer);
  }
}

/// Whether some instruction of this opcode ends in these words.
bool has(const VkShaderModuleCreateInfo& info, spv::Op opcode,
         std::initializer_list<std::uint32_t> end) {
  for (std::span words = std::span(info.pCode, info.codeSize / 4).subspan(5); !words.empty();) {
    const std::span inst = words.first(words[0] >> spv::WordCountShift);
    if ((inst[0] & spv::OpCodeMask) == opcode && std::ranges::equal(inst.last(end.size()), end))
      return true;
    words = words.subspan(inst.size());
  }
  return false;
}

VkResult create_module(LayerDevice& device, VkDevice handle, const VkShaderModuleCreateInfo* info,
                       const VkAllocationCallbacks* allocator, VkShaderModule* module) {
  refuse_if(has(*info, spv::OpCapability, {spv::CapabilityClipDistance}) ||
                has(*info, spv::OpDecorate, {spv::DecorationBuiltIn, spv::BuiltInClipDistance}),
            "clip distances");
  refuse_if(has(*info, spv::OpCapability, {spv::CapabilityCullDistance}), "cull distances");
  check(device.next.CreateShaderModule(handle, info, allocator, module));
  readers.add(*module, std::make_shared<bool>(
                           has(*info, spv::OpCapability, {spv::CapabilityInputAttachment})));
  return VK_SUCCESS;
}

void check_pipeline(const VkGraphicsPipelineCreateInfo& info) {
  if (const auto* input = info.pVertexInputState) {
    for (std::uint32_t i = 0; i < input->vertexAttributeDescriptionCount; ++i) {
      refuse_if(is_hidden(input->pVertexAttributeDescriptions[i].format), "a vertex format");
    }
  }
  const VkPipelineColorBlendStateCreateInfo* blend = info.pColorBlendState;
  if (blend == nullptr) return;
  const char* const lowered = std::getenv("SINTER_LOWER");
  const bool may_blend = lowered != nullptr && lowered == std::string_view("missing");
  refuse_if(blend->logicOpEnable, "a logic op");
  for (const auto& attachment : std::span(blend->pAttachments, blend->attachmentCount)) {
    refuse_if(attachment.blendEnable && !may_blend, "blending");
    refuse_if(std::max({attachment.srcColorBlendFactor, attachment.dstColorBlendFactor,
                        attachment.srcAlphaBlendFactor, attachment.dstAlphaBlendFactor}) >=
                  VK_BLEND_FACTOR_SRC1_COLOR,
              "a second source");
  }
  const bool is_ordered =
      blend->flags &
      VK_PIPELINE_COLOR_BLEND_STATE_CREATE_RASTERIZATION_ORDER_ATTACHMENT_ACCESS_BIT_EXT;
  if (is_ordered) has_ordered_pipeline = true;
  for (const auto& stage : std::span(info.pStages, info.stageCount)) {
    refuse_if(!stage.module, "an inline module, which it does not look into");
    refuse_if(*readers.find(stage.module) && !is_ordered, "a pipeline that reads out of order");
  }
}

VkResult create_pipelines(LayerDevice& device, VkDevice handle, VkPipelineCache cache,
                          std::uint32_t count, const VkGraphicsPipelineCreateInfo* infos,
                          const VkAllocationCallbacks* allocator, VkPipeline* pipelines) {
  std::ranges::for_each(std::span(infos, count), check_pipeline);
  return device.next.CreateGraphicsPipelines(handle, cache, count, infos, allocator, pipelines);
}

template <class Info, auto kNext>
VkResult create_render_pass(LayerDevice& device, VkDevice handle, const Info* info,
                            const VkAllocationCallbacks* allocator, VkRenderPass* render_pass) {
  for (const auto& subpass : std::span(info->pSubpasses, info->subpassCount)) {
    const bool is_ordered =
        subpass.flags & VK_SUBPASS_DESCRIPTION_RASTERIZATION_ORDER_ATTACHMENT_COLOR_ACCESS_BIT_EXT;
    refuse_if(subpass.inputAttachmentCount != 0 && !is_ordered,
              "a subpass that reads out of order");
  }
  for (const auto& dependency : std::span(info->pDependencies, info->dependencyCount)) {
    VkFlags64 access = dependency.dstAccessMask;
    if constexpr (requires { dependency.pNext; }) {
      const auto* wide = find_in_chain<VkMemoryBarrier2>(dependency.pNext);
      if (wide != nullptr) access = wide->dstAccessMask;
    }
    refuse_if(dependency.dstSubpass != VK_SUBPASS_EXTERNAL &&
                  info->pSubpasses[dependency.dstSubpass].inputAttachmentCount != 0 &&
                  (access & VK_ACCESS_COLOR_ATTACHMENT_READ_BIT) != 0 &&
                  (access & VK_ACCESS_INPUT_ATTACHMENT_READ_BIT) == 0,
              "a dependency that covers blending but not reads in the shader");
  }
  return (device.next.*kNext)(handle, info, allocator, render_pass);
}

void check_wait(VkFlags64 stages) {
  refuse_if(has_ordered_pipeline && stages == VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
            "a semaphore that blending waits for but not reads in the shader");
}

template <class Info, auto kNext>
VkResult submit(LayerDevice& device, VkQueue queue, std::uint32_t count, const Info* infos,
                VkFence fence) {
  for (const Info& info : std::span(infos, count)) {
    if constexpr (requires { info.pWaitDstStageMask; }) {
      std::ranges::for_each(std::span(info.pWaitDstStageMask, info.waitSemaphoreCount), check_wait);
    } else {
      std::ranges::for_each(std::span(info.pWaitSemaphoreInfos, info.waitSemaphoreInfoCount),
                            check_wait, &VkSemaphoreSubmitInfo::stageMask);
    }
  }
  return (device.next.*kNext)(queue, count, infos, fence);
}

}  // namespace

bool accepts_device(const VkDeviceCreateInfo& info) {
  const auto* chained = find_in_chain<VkPhysicalDeviceFeatures2>(info.pNext);
  const VkPhysicalDeviceFeatures* features = chained ? &chained->features : info.pEnabledFeatures;
  return !features || !(features->logicOp || features->dualSrcBlend ||
                        features->shaderClipDistance || features->shaderCullDistance);
}

#define SINTER_QUERY(name)             \
  SINTER_HOOK(GetPhysicalDevice##name, \
              query<VkPhysicalDevice##name, &InstanceFunctions::GetPhysicalDevice##name>)

Hooks own_hooks() {
  using Next = DeviceFunctions;
  return {SINTER_QUERY(Features),
          SINTER_QUERY(Features2),
          SINTER_QUERY(Properties),
          SINTER_QUERY(Properties2),
          SINTER_HOOK(GetPhysicalDeviceFormatProperties, query_format),
          SINTER_HOOK(CreateShaderModule, create_module),
          SINTER_HOOK(CreateGraphicsPipelines, create_pipelines),
          SINTER_HOOK(QueueSubmit, submit<VkSubmitInfo, &Next::QueueSubmit>),
          SINTER_HOOK(QueueSubmit2, submit<VkSubmitInfo2, &Next::QueueSubmit2>),
          SINTER_HOOK(CreateRenderPass,
                      create_render_pass<VkRenderPassCreateInfo, &Next::CreateRenderPass>),
          SINTER_HOOK(CreateRenderPass2,
                      create_render_pass<VkRenderPassCreateInfo2, &Next::CreateRenderPass2>)};
}

}  // namespace sinter::test
