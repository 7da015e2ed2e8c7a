// A program's barriers get the layouts that its images are really in. And what the device's
// blending would have waited for, the fragment shader now must.

#include "layer/emulation/recording.hpp"

namespace sinter::layer {
namespace {

/// For the older barriers, which share their call's stages. The newer ones have their own.
template <class Barrier>
void adapt_barriers(Copies& copies, const Barrier*& barriers, std::uint32_t count,
                    VkPipelineStageFlags* stages = nullptr) {
  for (Barrier& barrier : copies.edit(barriers, count)) {
    if constexpr (requires { barrier.image; }) {
      if ((barrier.subresourceRange.aspectMask & VK_IMAGE_ASPECT_COLOR_BIT) == 0) continue;
      barrier.oldLayout = readable_layout(barrier.oldLayout);
      barrier.newLayout = readable_layout(barrier.newLayout);
    }
    if constexpr (requires { barrier.dstStageMask; }) {
      cover_shader_reads(barrier.dstStageMask, barrier.dstAccessMask);
    } else {
      cover_shader_reads(*stages, barrier.dstAccessMask);
    }
  }
}

void adapt_dependencies(Copies& copies, const VkDependencyInfo*& infos, std::uint32_t count) {
  for (VkDependencyInfo& info : copies.edit(infos, count)) {
    adapt_barriers(copies, info.pMemoryBarriers, info.memoryBarrierCount);
    adapt_barriers(copies, info.pImageMemoryBarriers, info.imageMemoryBarrierCount);
  }
}

void pipeline_barrier(Device& device, VkCommandBuffer commands, VkPipelineStageFlags source,
                      VkPipelineStageFlags destination, VkDependencyFlags flags,
                      std::uint32_t global_count, const VkMemoryBarrier* globals,
                      std::uint32_t buffer_count, const VkBufferMemoryBarrier* buffers,
                      std::uint32_t image_count, const VkImageMemoryBarrier* images) {
  Copies copies;
  adapt_barriers(copies, globals, global_count, &destination);
  adapt_barriers(copies, images, image_count, &destination);
  recording_of(device, commands)
      .send(device.next.CmdPipelineBarrier, source, destination, flags, global_count, globals,
            buffer_count, buffers, image_count, images);
}

void wait_events(Device& device, VkCommandBuffer commands, std::uint32_t event_count,
                 const VkEvent* events, VkPipelineStageFlags source,
                 VkPipelineStageFlags destination, std::uint32_t global_count,
                 const VkMemoryBarrier* globals, std::uint32_t buffer_count,
                 const VkBufferMemoryBarrier* buffers, std::uint32_t image_count,
                 const VkImageMemoryBarrier* images) {
  Copies copies;
  adapt_barriers(copies, globals, global_count, &destination);
  adapt_barriers(copies, images, image_count, &destination);
  recording_of(device, commands)
      .send(device.next.CmdWaitEvents, event_count, events, source, destination, global_count,
            globals, buffer_count, buffers, image_count, images);
}

void pipeline_barrier2(Device& device, VkCommandBuffer commands, const VkDependencyInfo* info) {
  Copies copies;
  adapt_dependencies(copies, info, 1);
  recording_of(device, commands).send(device.next.CmdPipelineBarrier2, info);
}

void set_event2(Device& device, VkCommandBuffer commands, VkEvent event,
                const VkDependencyInfo* info) {
  Copies copies;
  adapt_dependencies(copies, info, 1);
  device.next.CmdSetEvent2(commands, event, info);
}

void wait_events2(Device& device, VkCommandBuffer commands, std::uint32_t count,
                  const VkEvent* events, const VkDependencyInfo* infos) {
  Copies copies;
  adapt_dependencies(copies, infos, count);
  recording_of(device, commands).send(device.next.CmdWaitEvents2, count, events, infos);
}

}  // namespace

Hooks barrier_hooks() {
  return {SINTER_HOOK(CmdPipelineBarrier, pipeline_barrier),
          SINTER_HOOK(CmdPipelineBarrier2, pipeline_barrier2),
          SINTER_HOOK(CmdSetEvent2, set_event2), SINTER_HOOK(CmdWaitEvents, wait_events),
          SINTER_HOOK(CmdWaitEvents2, wait_events2)};
}

}  // namespace sinter::layer
