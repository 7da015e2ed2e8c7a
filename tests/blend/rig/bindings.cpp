#include "tests/blend/rig/bindings.hpp"

#include "device/descriptors.hpp"

namespace sinter::test::blend {

using device::count_of;

Bindings::Bindings(const device::Context& context, device::Scope& scope, VkShaderStageFlags stage,
                   std::span<const Binding> bindings)
    : context_(&context), stage_(stage) {
  const device::Functions& vk = context.vk();
  VkDevice device = context.device();
  device::Layout plain;
  for (const Binding& each : bindings) {
    plain.descriptors.push_back({each.set, each.binding, each.type, stage, {0}});
  }
  const auto layouts = device::create_set_layouts(context, scope, plain);
  const VkPushConstantRange push{stage, 0, kPushConstantBytes};
  layout_ = context.create<VkPipelineLayoutCreateInfo>(scope, {.setLayoutCount = count_of(layouts),
                                                               .pSetLayouts = layouts.data(),
                                                               .pushConstantRangeCount = 1,
                                                               .pPushConstantRanges = &push});
  sets_ = device::allocate_sets(context, scope, plain, layouts);

  for (const Binding& each : bindings) {
    if (each.view == VK_NULL_HANDLE && each.buffer == VK_NULL_HANDLE) continue;
    VkDescriptorImageInfo image{.imageView = each.view, .imageLayout = VK_IMAGE_LAYOUT_GENERAL};
    if (each.type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER) {
      image.sampler = context.create<VkSamplerCreateInfo>(scope, {});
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
