#include "layer/emulation/program_sets.hpp"

namespace sinter::layer {
namespace {

using StructureWrite = VkWriteDescriptorSetAccelerationStructureKHR;

/// The descriptors of a write, and the size of each. That is 0 for a type that no draw can use.
std::pair<const void*, std::size_t> descriptors_of(const VkWriteDescriptorSet& write) {
  switch (write.descriptorType) {
    case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER:
    case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER:
      return {write.pBufferInfo, sizeof(VkDescriptorBufferInfo)};
    case VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER:
    case VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER:
      return {write.pTexelBufferView, sizeof(std::uint64_t)};
    case VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR: {
      const auto* structures = find_in_chain<StructureWrite>(write.pNext);
      return {structures != nullptr ? structures->pAccelerationStructures : nullptr,
              sizeof(std::uint64_t)};
    }
    case VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_NV: return {};
    default: return {write.pImageInfo, sizeof(VkDescriptorImageInfo)};
  }
}

/// What goes past the end of one binding goes to the next.
void note_pushed(ProgramSet& set, const SetLayout& layout,
                 const VkDescriptorUpdateTemplateEntry& entry, const void* data) {
  const std::size_t size = descriptors_of({.descriptorType = entry.descriptorType}).second;
  auto binding =
      std::ranges::lower_bound(layout.bindings, entry.dstBinding, {}, &SetLayout::Binding::binding);
  std::uint32_t element = entry.dstArrayElement;
  for (std::size_t i = 0; i < entry.descriptorCount && size != 0; ++i) {
    for (; binding != layout.bindings.end() && element >= binding->count; ++binding) {
      element -= binding->count;
    }
    if (binding == layout.bindings.end()) return;
    ProgramSet::Descriptor& descriptor = set.pushed[{binding->binding, element++}];
    descriptor.type = entry.descriptorType;
    std::copy_n(static_cast<const std::byte*>(data) + entry.offset + i * entry.stride, size,
                descriptor.data.begin());
  }
}

}  // namespace

void ProgramSet::bind(const Device& device, VkCommandBuffer commands, VkPipelineLayout with,
                      std::uint32_t number) const {
  constexpr VkPipelineBindPoint kPoint = VK_PIPELINE_BIND_POINT_GRAPHICS;
  if (set) {
    return device.next.CmdBindDescriptorSets(commands, kPoint, with, number, 1, &set,
                                             count_of(dynamic_offsets), dynamic_offsets.data());
  }
  if (pushed.empty()) return;
  Copies copies;
  std::vector<VkWriteDescriptorSet> writes;
  for (const auto& [place, descriptor] : pushed) {
    // The type says which of the pointers counts.
    const void* const data = descriptor.data.data();
    const StructureWrite structures = {kTypeOf<StructureWrite>, nullptr, 1,
                                       static_cast<const VkAccelerationStructureKHR*>(data)};
    const StructureWrite* chain = nullptr;
    if (descriptor.type == VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR) {
      chain = &structures;
      copies.edit(chain);
    }
    writes.push_back(
        {kTypeOf<VkWriteDescriptorSet>, chain, VkDescriptorSet{}, place.first, place.second, 1,
         descriptor.type, static_cast<const VkDescriptorImageInfo*>(data),
         static_cast<const VkDescriptorBufferInfo*>(data), static_cast<const VkBufferView*>(data)});
  }
  device.next.CmdPushDescriptorSet(commands, kPoint, with, number, count_of(writes), writes.data());
}

void ProgramSets::bind(const std::shared_ptr<const Layout>& layout, std::uint32_t first,
                       std::span<const VkDescriptorSet> sets,
                       std::span<const std::uint32_t> dynamic_offsets) {
  sets_.resize(std::max(sets_.size(), first + sets.size()));
  for (std::size_t i = 0; i < sets.size(); ++i) {
    const auto own = dynamic_offsets.first(dynamic_offset_count(*layout->sets[first + i]));
    sets_[first + i] = {layout, sets[i], {own.begin(), own.end()}};
    dynamic_offsets = dynamic_offsets.subspan(own.size());
  }
}

/// Pushes add up for as long as their layouts are compatible.
ProgramSet& ProgramSets::start_push(const std::shared_ptr<const Layout>& layout,
                                    std::uint32_t number) {
  sets_.resize(std::max<std::size_t>(sets_.size(), number + 1));
  if (find(*layout, number) == nullptr) sets_[number] = {layout};
  return sets_[number];
}

void ProgramSets::push(const std::shared_ptr<const Layout>& layout, std::uint32_t number,
                       std::span<const VkWriteDescriptorSet> writes) {
  ProgramSet& set = start_push(layout, number);
  for (const VkWriteDescriptorSet& write : writes) {
    const auto [data, size] = descriptors_of(write);
    note_pushed(set, *layout->sets[number],
                {write.dstBinding, write.dstArrayElement, write.descriptorCount,
                 write.descriptorType, 0, size},
                data);
  }
}

void ProgramSets::push(const std::shared_ptr<const Layout>& layout, std::uint32_t number,
                       const UpdateTemplate& entries, const void* data) {
  ProgramSet& set = start_push(layout, number);
  for (const auto& entry : entries) note_pushed(set, *layout->sets[number], entry, data);
}

ProgramSet* ProgramSets::find(const Layout& layout, std::uint32_t number) {
  if (number >= sets_.size()) return nullptr;
  ProgramSet& set = sets_[number];
  return set.layout && set.layout->is_compatible(layout, number) ? &set : nullptr;
}

std::uint32_t ProgramSets::first_lost(const Layout& layout) {
  for (std::uint32_t i = 0; i < sets_.size(); ++i) {
    if (sets_[i].is_lost && find(layout, i) != nullptr) return i;
  }
  return count_of(layout.sets);
}

void ProgramSets::disturb(const Layout& layout, std::uint32_t number) {
  for (std::uint32_t i = 0; i < sets_.size(); ++i) {
    sets_[i].is_lost |= i >= number || find(layout, i) == nullptr;
  }
}

std::uint32_t dynamic_offset_count(const SetLayout& layout) {
  return layout.count(
      {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC},
      VK_SHADER_STAGE_ALL);
}

}  // namespace sinter::layer
