// Shader objects. Those of one call that are flagged as linked are one job, and any other is alone.

#include "layer/context.hpp"

namespace sinter::layer {
namespace {

/// Points each of `group` at its compiled code, which the result holds.
Outcome compile_group(const Device& device, std::span<VkShaderCreateInfoEXT* const> group) {
  // Shaders that are bound together have the same layout.
  const VkShaderCreateInfoEXT& first = *group.front();
  Job job = {
      .kind = "shader object",
      .layout = device.objects
                    .describe_layout({first.pSetLayouts, first.setLayoutCount},
                                     {first.pPushConstantRanges, first.pushConstantRangeCount})
                    .visibility};
  for (const VkShaderCreateInfoEXT* info : group) {
    // A binary needs no entry point.
    if (info->codeType != VK_SHADER_CODE_TYPE_SPIRV_EXT) {
      job.shaders.push_back({info->stage});
      continue;
    }
    job.shaders.push_back({info->stage,
                           {static_cast<const std::byte*>(info->pCode), info->codeSize},
                           info->pName,
                           info->pSpecializationInfo});
  }
  Outcome outcome = device.process(job);
  for (std::size_t i = 0; i < outcome.code.size(); ++i) {
    group[i]->pCode = outcome.code[i].data();
    group[i]->codeSize = std::span(outcome.code[i]).size_bytes();
  }
  return outcome;
}

VkResult create_shaders(Device& device, VkDevice handle, std::uint32_t count,
                        const VkShaderCreateInfoEXT* infos, const VkAllocationCallbacks* allocator,
                        VkShaderEXT* shaders) {
  std::fill_n(shaders, count, VkShaderEXT{});
  Copies copies;
  std::vector<Outcome> outcomes;
  std::vector<VkShaderCreateInfoEXT*> linked;
  for (VkShaderCreateInfoEXT& info : copies.edit(infos, count)) {
    if ((info.flags & VK_SHADER_CREATE_LINK_STAGE_BIT_EXT) != 0) {
      linked.push_back(&info);
    } else {
      outcomes.push_back(compile_group(device, {{&info}}));
    }
  }
  if (!linked.empty()) outcomes.push_back(compile_group(device, linked));
  return device.next.CreateShadersEXT(handle, count, infos, allocator, shaders);
}

}  // namespace

Hooks shader_object_hooks() { return {SINTER_HOOK(CreateShadersEXT, create_shaders)}; }

}  // namespace sinter::layer
