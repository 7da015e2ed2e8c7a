// VK_LAYER_SINTER_spy: shows what Sinter's layer sends down.
//
// The driver gets zeros for all push constants, so only a baked value has any effect. If
// SINTER_SPY_GATE names a file, the first compute pipeline that a second thread creates makes that
// file, and waits until it is gone.
//
// If SINTER_SPY_TRACE is allocate, barrier, copy or usage, each of those gets a line on stderr.

#include <array>
#include <atomic>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <thread>

#include "tests/layer/layers/plumbing.hpp"

namespace sinter::test {
namespace {

constexpr std::array<std::uint32_t, 1024> kZeros{};

std::thread::id first_thread;
std::atomic<bool> has_waited;

void push(LayerDevice& device, VkCommandBuffer commands, VkPipelineLayout layout,
          VkShaderStageFlags stages, std::uint32_t offset, std::uint32_t size,
          const void* /*values*/) {
  device.next.CmdPushConstants(commands, layout, stages, offset, size, kZeros.data());
}

void push_2(LayerDevice& device, VkCommandBuffer commands, const VkPushConstantsInfoKHR* info) {
  push(device, commands, info->layout, info->stageFlags, info->offset, info->size, info->pValues);
}

VkResult create(LayerDevice& device, VkDevice handle, VkPipelineCache cache, std::uint32_t count,
                const VkComputePipelineCreateInfo* infos, const VkAllocationCallbacks* allocator,
                VkPipeline* pipelines) {
  const char* const gate = std::getenv("SINTER_SPY_GATE");
  if (gate != nullptr && *gate != '\0' && std::this_thread::get_id() != first_thread &&
      !has_waited.exchange(true)) {
    std::ofstream(gate).close();
    while (std::filesystem::exists(gate)) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return device.next.CreateComputePipelines(handle, cache, count, infos, allocator, pipelines);
}

void trace(std::string_view event, auto... values) {
  const char* const wanted = std::getenv("SINTER_SPY_TRACE");
  if (wanted == nullptr || wanted != event) return;
  std::cerr << "spy: " << event;
  ((std::cerr << ' ' << values), ...);
  std::cerr << '\n';
}

VkResult allocate(LayerDevice& device, VkDevice handle, const VkMemoryAllocateInfo* info,
                  const VkAllocationCallbacks* allocator, VkDeviceMemory* memory) {
  trace("allocate", info->allocationSize);
  return device.next.AllocateMemory(handle, info, allocator, memory);
}

void barrier(LayerDevice& device, VkCommandBuffer commands, VkPipelineStageFlags source,
             VkPipelineStageFlags destination, VkDependencyFlags flags, std::uint32_t global_count,
             const VkMemoryBarrier* globals, std::uint32_t buffer_count,
             const VkBufferMemoryBarrier* buffers, std::uint32_t image_count,
             const VkImageMemoryBarrier* images) {
  for (const auto& each : std::span(images, image_count))
    trace("barrier", each.oldLayout, each.newLayout);
  device.next.CmdPipelineBarrier(commands, source, destination, flags, global_count, globals,
                                 buffer_count, buffers, image_count, images);
}

void barrier_2(LayerDevice& device, VkCommandBuffer commands, const VkDependencyInfo* info) {
  for (const auto& each : std::span(info->pImageMemoryBarriers, info->imageMemoryBarrierCount)) {
    trace("barrier", each.oldLayout, each.newLayout);
  }
  device.next.CmdPipelineBarrier2(commands, info);
}

void update(LayerDevice& device, VkDevice handle, std::uint32_t write_count,
            const VkWriteDescriptorSet* writes, std::uint32_t copy_count,
            const VkCopyDescriptorSet* copies) {
  for (const auto& each : std::span(copies, copy_count))
    trace("copy", each.dstArrayElement, each.descriptorCount);
  device.next.UpdateDescriptorSets(handle, write_count, writes, copy_count, copies);
}

VkResult query(LayerInstance& instance, VkPhysicalDevice physical, VkFormat format,
               VkImageType type, VkImageTiling tiling, VkImageUsageFlags usage,
               VkImageCreateFlags flags, VkImageFormatProperties* answer) {
  trace("usage", usage);
  return instance.next.GetPhysicalDeviceImageFormatProperties(physical, format, type, tiling, usage,
                                                              flags, answer);
}

VkResult query_2(LayerInstance& instance, VkPhysicalDevice physical,
                 const VkPhysicalDeviceImageFormatInfo2* info, VkImageFormatProperties2* answer) {
  trace("usage", info->usage);
  return instance.next.GetPhysicalDeviceImageFormatProperties2(physical, info, answer);
}

}  // namespace

bool accepts_device(const VkDeviceCreateInfo& /*info*/) {
  first_thread = std::this_thread::get_id();
  has_waited = false;
  return true;
}

layer::Hooks own_hooks() {
  return {SINTER_HOOK(CmdPushConstants, push),
          SINTER_HOOK(CmdPushConstants2, push_2),
          SINTER_HOOK(CreateComputePipelines, create),
          SINTER_HOOK(AllocateMemory, allocate),
          SINTER_HOOK(CmdPipelineBarrier, barrier),
          SINTER_HOOK(CmdPipelineBarrier2, barrier_2),
          SINTER_HOOK(UpdateDescriptorSets, update),
          SINTER_HOOK(GetPhysicalDeviceImageFormatProperties, query),
          SINTER_HOOK(GetPhysicalDeviceImageFormatProperties2, query_2)};
}

}  // namespace sinter::test
