// Follows the ways in which a program makes, writes, binds and pushes descriptors.

#include "layer/emulation/recording.hpp"

namespace sinter::layer {
namespace {

constexpr VkShaderStageFlags kDrawingStages =
    VK_SHADER_STAGE_ALL_GRAPHICS | VK_SHADER_STAGE_TASK_BIT_EXT | VK_SHADER_STAGE_MESH_BIT_EXT;

VkResult create_descriptor_pool(Device& device, VkDevice handle,
                                const VkDescriptorPoolCreateInfo* info,
                                const VkAllocationCallbacks* allocator, VkDescriptorPool* pool) {
  check(device.next.CreateDescriptorPool(handle, info, allocator, pool));
  const bool is_after_bind = (info->flags & VK_DESCRIPTOR_POOL_CREATE_UPDATE_AFTER_BIND_BIT) != 0;
  device.emulation.descriptor_pools.add(
      *pool, std::make_shared<DescriptorPool>(DescriptorPool{is_after_bind}));
  return VK_SUCCESS;
}

VkResult allocate_sets(Device& device, VkDevice handle, const VkDescriptorSetAllocateInfo* info,
                       VkDescriptorSet* sets) {
  check(device.next.AllocateDescriptorSets(handle, info, sets));
  DescriptorPool& pool = *device.emulation.descriptor_pools.find(info->descriptorPool);
  const auto* counts =
      find_in_chain<VkDescriptorSetVariableDescriptorCountAllocateInfo>(info->pNext);
  const bool has_counts = counts != nullptr && counts->descriptorSetCount != 0;
  const bool is_unusual = has_counts || pool.is_after_bind;
  for (std::uint32_t i = 0; i < info->descriptorSetCount; ++i) {
    pool.sets[sets[i]] = {device.emulation.set_layouts.find(info->pSetLayouts[i]), is_unusual};
    if (!is_unusual) continue;
    const SetOrigin origin = {pool.is_after_bind ? std::make_shared<WriteLog>() : nullptr,
                              has_counts ? counts->pDescriptorCounts[i] : 0};
    device.emulation.unusual_sets.add(sets[i], std::make_shared<SetOrigin>(origin));
  }
  return VK_SUCCESS;
}

VkResult free_sets(Device& device, VkDevice handle, VkDescriptorPool pool, std::uint32_t count,
                   const VkDescriptorSet* sets) {
  DescriptorPool& record = *device.emulation.descriptor_pools.find(pool);
  for (const VkDescriptorSet set : std::span(sets, count)) {
    const auto freed = record.sets.extract(set);
    if (freed && freed.mapped().is_unusual) device.emulation.unusual_sets.remove(set);
  }
  return device.next.FreeDescriptorSets(handle, pool, count, sets);
}

void forget_sets(Device& device, VkDescriptorPool pool) {
  const auto record = device.emulation.descriptor_pools.find(pool);
  if (!record) return;
  for (const auto& [handle, set] : record->sets) {
    if (set.is_unusual) device.emulation.unusual_sets.remove(handle);
  }
  record->sets.clear();
}

VkResult reset_descriptor_pool(Device& device, VkDevice handle, VkDescriptorPool pool,
                               VkDescriptorPoolResetFlags flags) {
  forget_sets(device, pool);
  return device.next.ResetDescriptorPool(handle, pool, flags);
}

void destroy_descriptor_pool(Device& device, VkDevice handle, VkDescriptorPool pool,
                             const VkAllocationCallbacks* allocator) {
  forget_sets(device, pool);
  device.emulation.descriptor_pools.remove(pool);
  device.next.DestroyDescriptorPool(handle, pool, allocator);
}

VkResult create_template(Device& device, VkDevice handle,
                         const VkDescriptorUpdateTemplateCreateInfo* info,
                         const VkAllocationCallbacks* allocator, VkDescriptorUpdateTemplate* made) {
  check(device.next.CreateDescriptorUpdateTemplate(handle, info, allocator, made));
  if (info->templateType == VK_DESCRIPTOR_UPDATE_TEMPLATE_TYPE_DESCRIPTOR_SET ||
      info->pipelineBindPoint == VK_PIPELINE_BIND_POINT_GRAPHICS) {
    const std::span entries(info->pDescriptorUpdateEntries, info->descriptorUpdateEntryCount);
    device.emulation.templates.add(
        *made, std::make_shared<UpdateTemplate>(entries.begin(), entries.end()));
  }
  return VK_SUCCESS;
}

/// `range` is a write, a copy or a template's entry.
template <class Range>
void note_write(const Device& device, VkDescriptorSet set, const Range& range) {
  const auto origin = device.emulation.unusual_sets.find(set);
  if (!origin || !origin->log) return;
  origin->log->note(range.dstBinding, range.dstArrayElement, range.descriptorCount);
}

void update_sets(Device& device, VkDevice handle, std::uint32_t write_count,
                 const VkWriteDescriptorSet* writes, std::uint32_t copy_count,
                 const VkCopyDescriptorSet* copies) {
  device.next.UpdateDescriptorSets(handle, write_count, writes, copy_count, copies);
  for (const auto& write : std::span(writes, write_count)) note_write(device, write.dstSet, write);
  for (const auto& copy : std::span(copies, copy_count)) note_write(device, copy.dstSet, copy);
}

void update_with_template(Device& device, VkDevice handle, VkDescriptorSet set,
                          VkDescriptorUpdateTemplate update, const void* data) {
  device.next.UpdateDescriptorSetWithTemplate(handle, set, update, data);
  const auto entries = device.emulation.templates.find(update);
  for (const auto& entry : *entries) note_write(device, set, entry);
}

void bind_sets(Device& device, VkCommandBuffer commands, VkPipelineBindPoint point,
               VkPipelineLayout layout, std::uint32_t first, std::uint32_t count,
               const VkDescriptorSet* sets, std::uint32_t offset_count,
               const std::uint32_t* offsets) {
  if (point == VK_PIPELINE_BIND_POINT_GRAPHICS) {
    recording_of(device, commands).bind_sets(layout, first, {sets, count}, {offsets, offset_count});
  }
  device.next.CmdBindDescriptorSets(commands, point, layout, first, count, sets, offset_count,
                                    offsets);
}

void bind_sets_2(Device& device, VkCommandBuffer commands,
                 const VkBindDescriptorSetsInfoKHR* info) {
  if ((info->stageFlags & kDrawingStages) != 0) {
    recording_of(device, commands)
        .bind_sets(info->layout, info->firstSet, {info->pDescriptorSets, info->descriptorSetCount},
                   {info->pDynamicOffsets, info->dynamicOffsetCount});
  }
  device.next.CmdBindDescriptorSets2(commands, info);
}

void push_set(Device& device, VkCommandBuffer commands, VkPipelineBindPoint point,
              VkPipelineLayout layout, std::uint32_t set, std::uint32_t count,
              const VkWriteDescriptorSet* writes) {
  if (point == VK_PIPELINE_BIND_POINT_GRAPHICS) {
    recording_of(device, commands).push_set(layout, set, std::span(writes, count));
  }
  device.next.CmdPushDescriptorSet(commands, point, layout, set, count, writes);
}

void push_set_2(Device& device, VkCommandBuffer commands, const VkPushDescriptorSetInfoKHR* info) {
  if ((info->stageFlags & kDrawingStages) != 0) {
    recording_of(device, commands)
        .push_set(info->layout, info->set,
                  std::span(info->pDescriptorWrites, info->descriptorWriteCount));
  }
  device.next.CmdPushDescriptorSet2(commands, info);
}

void push_template(Device& device, VkCommandBuffer commands, VkDescriptorUpdateTemplate update,
                   VkPipelineLayout layout, std::uint32_t set, const void* data) {
  if (const auto entries = device.emulation.templates.find(update)) {
    recording_of(device, commands).push_set(layout, set, *entries, data);
  }
  device.next.CmdPushDescriptorSetWithTemplate(commands, update, layout, set, data);
}

void push_template_2(Device& device, VkCommandBuffer commands,
                     const VkPushDescriptorSetWithTemplateInfoKHR* info) {
  if (const auto entries = device.emulation.templates.find(info->descriptorUpdateTemplate)) {
    recording_of(device, commands).push_set(info->layout, info->set, *entries, info->pData);
  }
  device.next.CmdPushDescriptorSetWithTemplate2(commands, info);
}

}  // namespace

Hooks descriptor_hooks() {
  return {SINTER_HOOK(CreateDescriptorPool, create_descriptor_pool),
          SINTER_HOOK(ResetDescriptorPool, reset_descriptor_pool),
          SINTER_HOOK(DestroyDescriptorPool, destroy_descriptor_pool),
          SINTER_HOOK(AllocateDescriptorSets, allocate_sets),
          SINTER_HOOK(FreeDescriptorSets, free_sets),
          SINTER_HOOK(CreateDescriptorUpdateTemplate, create_template),
          SINTER_FORGET(DescriptorUpdateTemplate, emulation, templates),
          SINTER_HOOK(UpdateDescriptorSets, update_sets),
          SINTER_HOOK(UpdateDescriptorSetWithTemplate, update_with_template),
          SINTER_HOOK(CmdBindDescriptorSets, bind_sets),
          SINTER_HOOK(CmdBindDescriptorSets2, bind_sets_2),
          SINTER_HOOK(CmdPushDescriptorSet, push_set),
          SINTER_HOOK(CmdPushDescriptorSet2, push_set_2),
          SINTER_HOOK(CmdPushDescriptorSetWithTemplate, push_template),
          SINTER_HOOK(CmdPushDescriptorSetWithTemplate2, push_template_2)};
}

}  // namespace sinter::layer
