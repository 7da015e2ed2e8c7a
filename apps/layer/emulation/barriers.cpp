// A program's barriers get the layouts that its images are really in. And what the device's
// blending would have waited for, the fragment shader now must.
//
// Whoever shares an image's memory knows only the layouts that the program names. So a transfer to
// or from there keeps those, and the image leaves GENERAL just before it or returns just after.

#include "layer/emulation/recording.hpp"

namespace sinter::layer {
namespace {

constexpr VkPipelineStageFlags kEveryStage = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;

bool is_outside(std::uint32_t family) {
  return family == VK_QUEUE_FAMILY_EXTERNAL || family == VK_QUEUE_FAMILY_FOREIGN_EXT;
}

template <class Barrier>
bool is_external_transfer(const Barrier& barrier) {
  return is_outside(barrier.srcQueueFamilyIndex) != is_outside(barrier.dstQueueFamilyIndex);
}

template <class Barrier>
bool has_color(const Barrier& barrier) {
  return (barrier.subresourceRange.aspectMask & VK_IMAGE_ASPECT_COLOR_BIT) != 0;
}

enum class Transfer { Release, Acquire };

/// Records the layer's own transitions for the transfers of one kind.
template <class Barrier>
void change_shared_layouts(const Device& device, VkCommandBuffer commands, Transfer kind,
                           const Barrier* barriers, std::uint32_t count) {
  const bool is_release = kind == Transfer::Release;
  for (const Barrier& barrier : std::span(barriers, count)) {
    const VkImageLayout named = is_release ? barrier.oldLayout : barrier.newLayout;
    const VkImageLayout real = readable_layout(named);
    if (!is_external_transfer(barrier) || is_outside(barrier.dstQueueFamilyIndex) != is_release ||
        !has_color(barrier) || real == named) {
      continue;
    }
    change_layout(device, commands, barrier.image, barrier.subresourceRange,
                  is_release ? real : named, is_release ? named : real);
  }
}

void change_shared_layouts(const Device& device, VkCommandBuffer commands, Transfer kind,
                           const VkDependencyInfo& info) {
  change_shared_layouts(device, commands, kind, info.pImageMemoryBarriers,
                        info.imageMemoryBarrierCount);
}

/// The older barriers share their call's stages. The newer ones have their own.
template <class Flags>
struct StageMasks {
  Flags& source;
  Flags& destination;
};

template <class Barrier, class Flags>
void adapt_barrier(Barrier& barrier, StageMasks<Flags> stages) {
  if constexpr (requires { barrier.image; }) {
    if (!has_color(barrier)) return;
    if (is_external_transfer(barrier)) {
      // This orders it with the layer's own transition.
      (is_outside(barrier.dstQueueFamilyIndex) ? stages.source : stages.destination) |= kEveryStage;
    } else {
      barrier.oldLayout = readable_layout(barrier.oldLayout);
      barrier.newLayout = readable_layout(barrier.newLayout);
    }
  }
  cover_shader_reads(stages.destination, barrier.dstAccessMask);
}

template <class Barrier>
void adapt_barriers(Copies& copies, const Barrier*& barriers, std::uint32_t count,
                    StageMasks<VkPipelineStageFlags> stages) {
  for (Barrier& barrier : copies.edit(barriers, count)) adapt_barrier(barrier, stages);
}

template <class Barrier>
void adapt_barriers(Copies& copies, const Barrier*& barriers, std::uint32_t count) {
  for (Barrier& barrier : copies.edit(barriers, count)) {
    adapt_barrier(barrier,
                  StageMasks<VkPipelineStageFlags2>{barrier.srcStageMask, barrier.dstStageMask});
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
  adapt_barriers(copies, globals, global_count, {source, destination});
  adapt_barriers(copies, images, image_count, {source, destination});
  change_shared_layouts(device, commands, Transfer::Release, images, image_count);
  recording_of(device, commands)
      .send(device.next.CmdPipelineBarrier, source, destination, flags, global_count, globals,
            buffer_count, buffers, image_count, images);
  change_shared_layouts(device, commands, Transfer::Acquire, images, image_count);
}

void wait_events(Device& device, VkCommandBuffer commands, std::uint32_t event_count,
                 const VkEvent* events, VkPipelineStageFlags source,
                 VkPipelineStageFlags destination, std::uint32_t global_count,
                 const VkMemoryBarrier* globals, std::uint32_t buffer_count,
                 const VkBufferMemoryBarrier* buffers, std::uint32_t image_count,
                 const VkImageMemoryBarrier* images) {
  Copies copies;
  adapt_barriers(copies, globals, global_count, {source, destination});
  adapt_barriers(copies, images, image_count, {source, destination});
  recording_of(device, commands)
      .send(device.next.CmdWaitEvents, event_count, events, source, destination, global_count,
            globals, buffer_count, buffers, image_count, images);
}

void pipeline_barrier2(Device& device, VkCommandBuffer commands, const VkDependencyInfo* info) {
  Copies copies;
  adapt_dependencies(copies, info, 1);
  change_shared_layouts(device, commands, Transfer::Release, *info);
  recording_of(device, commands).send(device.next.CmdPipelineBarrier2, info);
  change_shared_layouts(device, commands, Transfer::Acquire, *info);
}

void set_event2(Device& device, VkCommandBuffer commands, VkEvent event,
                const VkDependencyInfo* info) {
  Copies copies;
  adapt_dependencies(copies, info, 1);
  change_shared_layouts(device, commands, Transfer::Release, *info);
  device.next.CmdSetEvent2(commands, event, info);
}

void wait_events2(Device& device, VkCommandBuffer commands, std::uint32_t count,
                  const VkEvent* events, const VkDependencyInfo* infos) {
  Copies copies;
  adapt_dependencies(copies, infos, count);
  recording_of(device, commands).send(device.next.CmdWaitEvents2, count, events, infos);
  for (const VkDependencyInfo& info : std::span(infos, count)) {
    change_shared_layouts(device, commands, Transfer::Acquire, info);
  }
}

}  // namespace

void change_layout(const Device& device, VkCommandBuffer commands, VkImage image,
                   const VkImageSubresourceRange& range, VkImageLayout from, VkImageLayout to) {
  constexpr VkAccessFlags kAny = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;
  const VkMemoryBarrier memory = {kTypeOf<VkMemoryBarrier>, nullptr, kAny, kAny};
  const VkImageMemoryBarrier barrier = {.sType = kTypeOf<VkImageMemoryBarrier>,
                                        .srcAccessMask = kAny,
                                        .dstAccessMask = kAny,
                                        .oldLayout = from,
                                        .newLayout = to,
                                        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                        .image = image,
                                        .subresourceRange = range};
  device.next.CmdPipelineBarrier(commands, kEveryStage, kEveryStage, 0, 1, &memory, 0, nullptr, 1,
                                 &barrier);
}

Hooks barrier_hooks() {
  return {SINTER_HOOK(CmdPipelineBarrier, pipeline_barrier),
          SINTER_HOOK(CmdPipelineBarrier2, pipeline_barrier2),
          SINTER_HOOK(CmdSetEvent2, set_event2), SINTER_HOOK(CmdWaitEvents, wait_events),
          SINTER_HOOK(CmdWaitEvents2, wait_events2)};
}

}  // namespace sinter::layer
