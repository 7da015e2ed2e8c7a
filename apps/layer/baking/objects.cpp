// The baker's records of pipelines, and of what they are made from.
//
// An object is held only if its destruction can wait, and can be done on any thread. So one that
// has allocation callbacks is not, and pipelines that use it are left alone.

#include "layer/baking/variants.hpp"

namespace sinter::layer {
namespace {

VkResult note_module(Baker& baker, VkDevice handle, const VkShaderModuleCreateInfo* info,
                     const VkAllocationCallbacks* allocator, VkShaderModule* module) {
  auto code = std::make_shared<Words>(info->pCode, info->pCode + info->codeSize / 4);
  check(baker.next.CreateShaderModule(handle, info, allocator, module));
  baker.modules.add(*module, std::move(code));
  return VK_SUCCESS;
}

/// The program may destroy those samplers while a variant is being compiled.
bool has_immutable_samplers(const Baker& baker, const VkPipelineLayoutCreateInfo& info) {
  for (const VkDescriptorSetLayout handle : std::span(info.pSetLayouts, info.setLayoutCount)) {
    const auto set = baker.device.objects.set_layouts.find(handle);
    if (!set) continue;
    for (const SetLayout::Binding& binding : set->bindings) {
      if (!binding.immutable_samplers.empty()) return true;
    }
  }
  return false;
}

VkResult hold_layout(Baker& baker, VkDevice handle, const VkPipelineLayoutCreateInfo* info,
                     const VkAllocationCallbacks* allocator, VkPipelineLayout* layout) {
  if (allocator != nullptr || info->pushConstantRangeCount == 0 ||
      has_immutable_samplers(baker, *info)) {
    return baker.next.CreatePipelineLayout(handle, info, allocator, layout);
  }
  auto held = std::make_shared<HeldLayout>();
  held->ranges.assign(info->pPushConstantRanges,
                      info->pPushConstantRanges + info->pushConstantRangeCount);
  held->object = {handle, baker.next.CreatePipelineLayout, baker.next.DestroyPipelineLayout, *info};
  *layout = held->object.get();
  baker.layouts.add(*layout, std::move(held));
  return VK_SUCCESS;
}

template <auto kCreate, class Info>
VkResult hold_render_pass(Baker& baker, VkDevice handle, const Info* info,
                          const VkAllocationCallbacks* allocator, VkRenderPass* pass) {
  if (allocator != nullptr) return (baker.next.*kCreate)(handle, info, allocator, pass);
  auto held = std::make_shared<HeldRenderPass>();
  const auto is_used = [](const auto& each) { return each.attachment != VK_ATTACHMENT_UNUSED; };
  for (const auto& subpass : std::span(info->pSubpasses, info->subpassCount)) {
    const auto* depth = subpass.pDepthStencilAttachment;
    held->subpasses.push_back(
        {std::ranges::any_of(std::span(subpass.pColorAttachments, subpass.colorAttachmentCount),
                             is_used),
         depth != nullptr && is_used(*depth)});
  }
  held->object = {handle, baker.next.*kCreate, baker.next.DestroyRenderPass, *info};
  *pass = held->object.get();
  baker.render_passes.add(*pass, std::move(held));
  return VK_SUCCESS;
}

template <auto kCreate, class Info>
VkResult note_pipelines(Baker& baker, VkDevice handle, VkPipelineCache cache, std::uint32_t count,
                        const Info* infos, const VkAllocationCallbacks* allocator,
                        VkPipeline* pipelines) {
  const VkResult result = (baker.next.*kCreate)(handle, cache, count, infos, allocator, pipelines);
  for (std::uint32_t i = 0; i < count && !baker.is_off; ++i) {
    if (!pipelines[i]) continue;
    // Equal pipelines may share a handle, and the first one's variants may be in use.
    std::shared_ptr<Variants> variants = baker.pipelines.find(pipelines[i]);
    if (!variants) {
      std::optional<Recipe> recipe = Recipe::of(baker, infos[i]);
      if (!recipe) continue;
      variants = std::make_shared<Variants>(baker, *std::move(recipe));
    }
    baker.pipelines.add(pipelines[i], std::move(variants));
  }
  return result;
}

template <class Handle, auto kRecords, auto kDestroy>
void drop_record(Baker& baker, VkDevice handle, Handle object,
                 const VkAllocationCallbacks* allocator) {
  (baker.*kRecords).remove(object);
  (baker.next.*kDestroy)(handle, object, allocator);
}

template <class Handle, auto kRecords, auto kDestroy>
void let_go(Baker& baker, VkDevice handle, Handle object, const VkAllocationCallbacks* allocator) {
  if ((baker.*kRecords).find(object)) {
    (baker.*kRecords).remove(object);
  } else {
    (baker.next.*kDestroy)(handle, object, allocator);
  }
}

}  // namespace

bool HeldLayout::is_compatible(const HeldLayout& other) const {
  const auto members = [](const VkPushConstantRange& range) {
    return std::tuple(range.stageFlags, range.offset, range.size);
  };
  return std::ranges::equal(ranges, other.ranges, {}, members, members);
}

Hooks baker_object_hooks() {
// NOLINTBEGIN(bugprone-macro-parentheses): `how` names a template.
#define SINTER_DESTROY(name, how, records) \
  SINTER_HOOK(Destroy##name, how<Vk##name, &Baker::records, &Next::Destroy##name>)
#define SINTER_CREATE(name, how, Info) SINTER_HOOK(name, how<&Next::name, Info>)
  // NOLINTEND(bugprone-macro-parentheses)
  return {SINTER_HOOK(CreateShaderModule, note_module),
          SINTER_DESTROY(ShaderModule, drop_record, modules),
          SINTER_HOOK(CreatePipelineLayout, hold_layout),
          SINTER_DESTROY(PipelineLayout, let_go, layouts),
          SINTER_CREATE(CreateRenderPass, hold_render_pass, VkRenderPassCreateInfo),
          SINTER_CREATE(CreateRenderPass2, hold_render_pass, VkRenderPassCreateInfo2),
          SINTER_DESTROY(RenderPass, let_go, render_passes),
          SINTER_CREATE(CreateComputePipelines, note_pipelines, VkComputePipelineCreateInfo),
          SINTER_CREATE(CreateGraphicsPipelines, note_pipelines, VkGraphicsPipelineCreateInfo),
          SINTER_DESTROY(Pipeline, drop_record, pipelines)};
#undef SINTER_CREATE
#undef SINTER_DESTROY
}

}  // namespace sinter::layer
