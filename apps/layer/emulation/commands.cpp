// Tells each command buffer's Recording of the commands that concern it.

#include "layer/emulation/recording.hpp"

namespace sinter::layer {
namespace {

Recording& recording(const Device& device, VkCommandBuffer commands) {
  return *device.emulation.recordings.find(commands);
}

VkResult allocate(Device& device, VkDevice handle, const VkCommandBufferAllocateInfo* info,
                  VkCommandBuffer* buffers) {
  check(device.next.AllocateCommandBuffers(handle, info, buffers));
  for (const VkCommandBuffer commands : std::span(buffers, info->commandBufferCount)) {
    device.emulation.recordings.add(commands, std::make_shared<Recording>(device, commands, *info));
  }
  return VK_SUCCESS;
}

void free_buffers(Device& device, VkDevice handle, VkCommandPool pool, std::uint32_t count,
                  const VkCommandBuffer* buffers) {
  for (const VkCommandBuffer commands : std::span(buffers, count)) {
    device.emulation.recordings.remove(commands);
  }
  device.next.FreeCommandBuffers(handle, pool, count, buffers);
}

void destroy_pool(Device& device, VkDevice handle, VkCommandPool pool,
                  const VkAllocationCallbacks* allocator) {
  device.emulation.recordings.remove_if([&](const Recording& each) { return each.pool() == pool; });
  device.next.DestroyCommandPool(handle, pool, allocator);
}

VkResult begin(Device& device, VkCommandBuffer commands, const VkCommandBufferBeginInfo* info) {
  check(device.next.BeginCommandBuffer(commands, info));
  recording(device, commands).begin(*info);
  return VK_SUCCESS;
}

VkResult end(Device& device, VkCommandBuffer commands) {
  check(device.next.EndCommandBuffer(commands));
  return recording(device, commands).status();
}

template <auto kNext, class Contents>
void begin_render_pass(Device& device, VkCommandBuffer commands, const VkRenderPassBeginInfo* info,
                       Contents contents) {
  recording(device, commands).begin_render_pass(*info);
  (device.next.*kNext)(commands, info, contents);
}

template <auto kNext, class... Arguments>
void next_subpass(Device& device, VkCommandBuffer commands, Arguments... arguments) {
  recording(device, commands).next_subpass();
  (device.next.*kNext)(commands, arguments...);
}

void begin_rendering(Device& device, VkCommandBuffer commands, const VkRenderingInfo* given) {
  Copies copies;
  VkRenderingInfo info = *given;
  for (auto& color : copies.edit(info.pColorAttachments, info.colorAttachmentCount)) {
    color.imageLayout = readable_layout(color.imageLayout);
    color.resolveImageLayout = readable_layout(color.resolveImageLayout);
  }
  recording(device, commands).begin_rendering(info);
  device.next.CmdBeginRendering(commands, &info);
}

void bind_pipeline(Device& device, VkCommandBuffer commands, VkPipelineBindPoint point,
                   VkPipeline pipeline) {
  if (point == VK_PIPELINE_BIND_POINT_GRAPHICS) recording(device, commands).bind_pipeline(pipeline);
  device.next.CmdBindPipeline(commands, point, pipeline);
}

void bind_sets(Device& device, VkCommandBuffer commands, VkPipelineBindPoint point,
               VkPipelineLayout layout, std::uint32_t first, std::uint32_t count,
               const VkDescriptorSet* sets, std::uint32_t offset_count,
               const std::uint32_t* offsets) {
  if (point == VK_PIPELINE_BIND_POINT_GRAPHICS) {
    recording(device, commands).bind_sets(layout, first, {sets, count}, {offsets, offset_count});
  }
  device.next.CmdBindDescriptorSets(commands, point, layout, first, count, sets, offset_count,
                                    offsets);
}

void set_blend_constants(Device& device, VkCommandBuffer commands, const float* values) {
  recording(device, commands).set_blend_constants(values);
  device.next.CmdSetBlendConstants(commands, values);
}

void execute_commands(Device& device, VkCommandBuffer commands, std::uint32_t count,
                      const VkCommandBuffer* secondaries) {
  recording(device, commands).forget_bindings();
  device.next.CmdExecuteCommands(commands, count, secondaries);
}

template <auto kNext>
struct Draw;
template <class... Arguments, void (VKAPI_PTR* Next::*kNext)(VkCommandBuffer, Arguments...)>
struct Draw<kNext> {
  static void call(Device& device, VkCommandBuffer commands, Arguments... arguments) {
    if (recording(device, commands).prepare_draw()) (device.next.*kNext)(commands, arguments...);
  }
};

}  // namespace

Hooks command_hooks() {
  using Begin = const VkSubpassBeginInfo*;
  using End = const VkSubpassEndInfo*;
#define SINTER_DRAW_HOOK(name) SINTER_HOOK(name, Draw<&Next::name>::call),
  return {SINTER_HOOK(AllocateCommandBuffers, allocate),
          SINTER_HOOK(FreeCommandBuffers, free_buffers),
          SINTER_HOOK(DestroyCommandPool, destroy_pool),
          SINTER_HOOK(BeginCommandBuffer, begin),
          SINTER_HOOK(EndCommandBuffer, end),
          SINTER_HOOK(CmdBeginRenderPass,
                      begin_render_pass<&Next::CmdBeginRenderPass, VkSubpassContents>),
          SINTER_HOOK(CmdBeginRenderPass2, begin_render_pass<&Next::CmdBeginRenderPass2, Begin>),
          SINTER_HOOK(CmdNextSubpass, next_subpass<&Next::CmdNextSubpass, VkSubpassContents>),
          SINTER_HOOK(CmdNextSubpass2, next_subpass<&Next::CmdNextSubpass2, Begin, End>),
          SINTER_HOOK(CmdBeginRendering, begin_rendering),
          SINTER_HOOK(CmdBindPipeline, bind_pipeline),
          SINTER_HOOK(CmdBindDescriptorSets, bind_sets),
          SINTER_HOOK(CmdSetBlendConstants, set_blend_constants),
          SINTER_HOOK(CmdExecuteCommands, execute_commands),
          SINTER_DRAW_FUNCTIONS(SINTER_DRAW_HOOK)};
#undef SINTER_DRAW_HOOK
}

}  // namespace sinter::layer
