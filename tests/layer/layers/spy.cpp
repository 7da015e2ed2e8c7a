// VK_LAYER_SINTER_spy: shows what baking does.
//
// The driver gets zeros for all push constants, so only a baked value has any effect. If
// SINTER_SPY_GATE names a file, the first compute pipeline that a second thread creates makes that
// file, and waits until it is gone.

#include <array>
#include <atomic>
#include <cstdlib>
#include <filesystem>
#include <fstream>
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

}  // namespace

bool accepts_device(const VkDeviceCreateInfo& /*info*/) {
  first_thread = std::this_thread::get_id();
  has_waited = false;
  return true;
}

layer::Hooks own_hooks() {
  return {SINTER_HOOK(CmdPushConstants, push), SINTER_HOOK(CmdPushConstants2, push_2),
          SINTER_HOOK(CreateComputePipelines, create)};
}

}  // namespace sinter::test
