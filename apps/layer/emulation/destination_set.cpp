#include "layer/emulation/destination_set.hpp"

#include <cstring>

namespace sinter::layer {
namespace {

constexpr std::uint32_t kSetsPerBlock = 64;
/// No device asks for uniform buffers to be aligned further apart.
constexpr VkDeviceSize kConstantsStride = 256;

VkDescriptorSetLayout destination_layout(Device& device, std::uint32_t attachment_count) {
  const std::lock_guard lock(device.emulation.destination_layouts_mutex);
  Owned<VkDescriptorSetLayout>& layout = device.emulation.destination_layouts[attachment_count];
  if (layout.get()) return layout.get();
  std::vector<VkDescriptorSetLayoutBinding> bindings;
  for (std::uint32_t i = 0; i < attachment_count; ++i) {
    bindings.push_back({i, VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT, 1, VK_SHADER_STAGE_FRAGMENT_BIT});
  }
  bindings.push_back(
      {kBlendConstantsBinding, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1, VK_SHADER_STAGE_FRAGMENT_BIT});
  layout = {
      device.handle, device.next.CreateDescriptorSetLayout, device.next.DestroyDescriptorSetLayout,
      VkDescriptorSetLayoutCreateInfo{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                      .bindingCount = count_of(bindings),
                                      .pBindings = bindings.data()}};
  return layout.get();
}

/// How many input attachments a destination set may have beside the layout's own sets.
std::uint32_t room_in(const Layout& layout, const VkPhysicalDeviceLimits& limits) {
  const auto spare = [&](std::initializer_list<VkDescriptorType> types, std::uint32_t for_stage,
                         std::uint32_t for_all) {
    for (const auto& set : layout.sets) {
      // Such a set has limits of its own, which are no lower.
      if (!set || (set->flags & VK_DESCRIPTOR_SET_LAYOUT_CREATE_UPDATE_AFTER_BIND_POOL_BIT) != 0) {
        continue;
      }
      for_stage -= std::min(for_stage, set->count(types, VK_SHADER_STAGE_FRAGMENT_BIT));
      for_all -= std::min(for_all, set->count(types, VK_SHADER_STAGE_ALL));
    }
    return std::min(for_stage, for_all);
  };
  if (layout.sets.size() >= limits.maxBoundDescriptorSets ||
      spare({VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC},
            limits.maxPerStageDescriptorUniformBuffers,
            limits.maxDescriptorSetUniformBuffers) == 0) {
    return 0;
  }
  return std::min(state::kMaxAttachments, spare({VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT},
                                                limits.maxPerStageDescriptorInputAttachments,
                                                limits.maxDescriptorSetInputAttachments));
}

/// Vulkan promises that a buffer has such a type.
std::uint32_t coherent_memory_type(const Device& device, std::uint32_t allowed) {
  constexpr VkMemoryPropertyFlags kWanted =
      VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  VkPhysicalDeviceMemoryProperties memory;
  device.instance->next.GetPhysicalDeviceMemoryProperties(device.physical, &memory);
  for (std::uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
    if ((allowed >> type & 1) != 0 &&
        (memory.memoryTypes[type].propertyFlags & kWanted) == kWanted) {
      return type;
    }
  }
  throw CallFailed{VK_ERROR_OUT_OF_DEVICE_MEMORY};
}

}  // namespace

void add_destination_set(Device& device, VkPipelineLayoutCreateInfo info, Layout& layout) {
  Copies copies;
  layout.destination_count = room_in(layout, device.emulation.limits);
  if (layout.destination_count != 0) {
    copies.edit(info.pSetLayouts, info.setLayoutCount++, 1).back() =
        destination_layout(device, layout.destination_count);
  }
  layout.extended = {device.handle, device.next.CreatePipelineLayout,
                     device.next.DestroyPipelineLayout, info};
}

VkDescriptorSet DestinationSets::make(const Layout& layout,
                                      std::span<const VkDescriptorImageInfo> attachments,
                                      const BlendConstants* constants) {
  if (used_ == blocks_.size() * kSetsPerBlock) blocks_.push_back({make_pool()});
  Block& block = blocks_[used_ / kSetsPerBlock];
  const VkDeviceSize offset = used_++ % kSetsPerBlock * kConstantsStride;

  const VkDescriptorSetLayout set_layout = destination_layout(device_, layout.destination_count);
  const VkDescriptorSetAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                            .descriptorPool = block.pool.get(),
                                            .descriptorSetCount = 1,
                                            .pSetLayouts = &set_layout};
  VkDescriptorSet set{};
  check(device_.next.AllocateDescriptorSets(device_.handle, &info, &set));

  std::vector<VkWriteDescriptorSet> writes;
  const auto write = [&](std::uint32_t binding, VkDescriptorType type) -> VkWriteDescriptorSet& {
    return writes.emplace_back(VkWriteDescriptorSet{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                                    .dstSet = set,
                                                    .dstBinding = binding,
                                                    .descriptorCount = 1,
                                                    .descriptorType = type});
  };
  for (std::uint32_t i = 0; i < std::min(count_of(attachments), layout.destination_count); ++i) {
    if (!attachments[i].imageView) continue;
    write(i, VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT).pImageInfo = &attachments[i];
  }
  VkDescriptorBufferInfo range;
  if (constants != nullptr) {
    if (block.mapped == nullptr) add_buffer(block);
    std::memcpy(block.mapped + offset, constants, sizeof *constants);
    range = {block.buffer.get(), offset, sizeof *constants};
    write(kBlendConstantsBinding, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER).pBufferInfo = &range;
  }
  device_.next.UpdateDescriptorSets(device_.handle, count_of(writes), writes.data(), 0, nullptr);
  return set;
}

void DestinationSets::recycle() {
  for (std::size_t i = 0; i * kSetsPerBlock < used_; ++i) {
    device_.next.ResetDescriptorPool(device_.handle, blocks_[i].pool.get(), 0);
  }
  used_ = 0;
}

Owned<VkDescriptorPool> DestinationSets::make_pool() const {
  const std::array<VkDescriptorPoolSize, 2> sizes = {
      {{VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT, kSetsPerBlock * state::kMaxAttachments},
       {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, kSetsPerBlock}}};
  return {device_.handle, device_.next.CreateDescriptorPool, device_.next.DestroyDescriptorPool,
          VkDescriptorPoolCreateInfo{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                     .maxSets = kSetsPerBlock,
                                     .poolSizeCount = count_of(sizes),
                                     .pPoolSizes = sizes.data()}};
}

void DestinationSets::add_buffer(Block& block) const {
  const DeviceFunctions& next = device_.next;
  block.buffer = {device_.handle, next.CreateBuffer, next.DestroyBuffer,
                  VkBufferCreateInfo{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                     .size = kSetsPerBlock * kConstantsStride,
                                     .usage = VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT}};
  VkMemoryRequirements needs;
  next.GetBufferMemoryRequirements(device_.handle, block.buffer.get(), &needs);
  block.memory = {
      device_.handle, next.AllocateMemory, next.FreeMemory,
      VkMemoryAllocateInfo{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                           .allocationSize = needs.size,
                           .memoryTypeIndex = coherent_memory_type(device_, needs.memoryTypeBits)}};
  check(next.BindBufferMemory(device_.handle, block.buffer.get(), block.memory.get(), 0));
  void* mapped = nullptr;
  check(next.MapMemory(device_.handle, block.memory.get(), 0, VK_WHOLE_SIZE, 0, &mapped));
  block.mapped = static_cast<std::byte*>(mapped);
}

}  // namespace sinter::layer
