#include "tests/blend/rig/bindings.hpp"

namespace sinter::test::blend {

using device::count_of;

Bindings::Bindings(const device::Context& context, device::Scope& scope, VkShaderStageFlags stage,
                   std::span<const Binding> bindings)
    : context_(&context), stage_(stage) {
  const device::Functions& vk = context.vk();
  VkDevice device = context.device();
  std::vector<std::vector<VkDescriptorSetLayoutBinding>> entries;
  std::vector<VkDescriptorPoolSize> sizes;
  for (const Binding& each : bindings) {
    if (entries.size() <= each.set) entries.resize(each.set + 1);
    entries[each.set].push_back({each.binding, each.type, 1, stage});
    sizes.push_back({each.type, 1});
  }
  std::vector<VkDescriptorSetLayout> layouts;
  for (const auto& set : entries) {
    layouts.push_back(scope.create(device, vk.CreateDescriptorSetLayout,
                                   vk.DestroyDescriptorSetLayout,
                                   {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                    .bindingCount = count_of(set),
                                    .pBindings = set.data()},
                                   "a descriptor set layout"));
  }
  const VkPushConstantRange push{stage, 0, kPushConstantBytes};
  layout_ = scope.create(device, vk.CreatePipelineLayout, vk.DestroyPipelineLayout,
                         {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                          .setLayoutCount = count_of(layouts),
                          .pSetLayouts = layouts.data(),
                          .pushConstantRangeCount = 1,
                          .pPushConstantRanges = &push},
                         "a pipeline layout");
  const VkDescriptorSetAllocateInfo allocation{
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
      .descriptorPool = scope.create(device, vk.CreateDescriptorPool, vk.DestroyDescriptorPool,
                                     {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                      .maxSets = count_of(layouts),
                                      .poolSizeCount = count_of(sizes),
                                      .pPoolSizes = sizes.data()},
                                     "a descriptor pool"),
      .descriptorSetCount = count_of(layouts),
      .pSetLayouts = layouts.data()};
  sets_.resize(layouts.size());
  device::check(vk.AllocateDescriptorSets(device, &allocation, sets_.data()), "create sets");

  for (const Binding& each : bindings) {
    if (each.view == VK_NULL_HANDLE && each.buffer == VK_NULL_HANDLE) continue;
    VkDescriptorImageInfo image{.imageView = each.view, .imageLayout = VK_IMAGE_LAYOUT_GENERAL};
    if (each.type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER) {
      image.sampler = scope.create(device, vk.CreateSampler, vk.DestroySampler,
                                   {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO}, "a sampler");
    }
    const VkDescriptorBufferInfo buffer{.buffer = each.buffer, .range = VK_WHOLE_SIZE};
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .dstSet = sets_[each.set],
                                     .dstBinding = each.binding,
                                     .descriptorCount = 1,
                                     .descriptorType = each.type,
                                     .pImageInfo = &image,
                                     .pBufferInfo = &buffer};
    vk.UpdateDescriptorSets(device, 1, &write, 0, nullptr);
  }
}

void Bindings::record(VkCommandBuffer commands, VkPipelineBindPoint point,
                      std::span<const std::byte> push_constants) const {
  const device::Functions& vk = context_->vk();
  vk.CmdBindDescriptorSets(commands, point, layout_, 0, count_of(sets_), sets_.data(), 0, nullptr);
  vk.CmdPushConstants(commands, layout_, stage_, 0, count_of(push_constants),
                      push_constants.data());
}

}  // namespace sinter::test::blend
