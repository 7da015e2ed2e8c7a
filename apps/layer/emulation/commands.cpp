// Tells each command buffer's Recording of the commands that concern it.

#include "layer/emulation/recording.hpp"

namespace sinter::layer {
namespace {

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
    if (const auto recording = device.emulation.recordings.remove(commands)) {
      recording->free_replays();
    }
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
  recording_of(device, commands).begin(*info);
  return VK_SUCCESS;
}

VkResult end(Device& device, VkCommandBuffer commands) {
  check(device.next.EndCommandBuffer(commands));
  return recording_of(device, commands).status();
}

VkResult submit(Device& device, VkQueue queue, std::uint32_t count, const VkSubmitInfo* infos,
                VkFence fence) {
  Copies copies;
  for (VkSubmitInfo& info : copies.edit(infos, count)) {
    for (auto& stages : copies.edit(info.pWaitDstStageMask, info.waitSemaphoreCount)) {
      cover_shader_reads(stages);
    }
    for (const VkCommandBuffer each : std::span(info.pCommandBuffers, info.commandBufferCount)) {
      recording_of(device, each).prepare_submission();
    }
  }
  return device.next.QueueSubmit(queue, count, infos, fence);
}

VkResult submit_2(Device& device, VkQueue queue, std::uint32_t count, const VkSubmitInfo2* infos,
                  VkFence fence) {
  Copies copies;
  for (VkSubmitInfo2& info : copies.edit(infos, count)) {
    for (auto& wait : copies.edit(info.pWaitSemaphoreInfos, info.waitSemaphoreInfoCount)) {
      cover_shader_reads(wait.stageMask);
    }
    for (const auto& each : std::span(info.pCommandBufferInfos, info.commandBufferInfoCount)) {
      recording_of(device, each.commandBuffer).prepare_submission();
    }
  }
  return device.next.QueueSubmit2(queue, count, infos, fence);
}

template <auto kNext, class Contents>
void begin_render_pass(Device& device, VkCommandBuffer commands, const VkRenderPassBeginInfo* info,
                       Contents contents) {
  Copies copies;
  recording_of(device, commands).begin_render_pass(copies, copies.edit(info));
  (device.next.*kNext)(commands, info, contents);
}

void begin_rendering(Device& device, VkCommandBuffer commands, const VkRenderingInfo* info) {
  Copies copies;
  recording_of(device, commands).begin_rendering(copies, copies.edit(info));
  device.next.CmdBeginRendering(commands, info);
}

template <auto kNext, class... Arguments>
void next_subpass(Device& device, VkCommandBuffer commands, Arguments... arguments) {
  recording_of(device, commands).next_subpass();
  (device.next.*kNext)(commands, arguments...);
}

template <auto kNext, class... Arguments>
void end_pass(Device& device, VkCommandBuffer commands, Arguments... arguments) {
  (device.next.*kNext)(commands, arguments...);
  recording_of(device, commands).end_pass();
}

void bind_pipeline(Device& device, VkCommandBuffer commands, VkPipelineBindPoint point,
                   VkPipeline pipeline) {
  Recording& recording = recording_of(device, commands);
  if (point == VK_PIPELINE_BIND_POINT_GRAPHICS) recording.bind_pipeline(pipeline);
  recording.send(device.next.CmdBindPipeline, point, pipeline);
}

void set_blend_constants(Device& device, VkCommandBuffer commands, const float* values) {
  Recording& recording = recording_of(device, commands);
  recording.set_blend_constants(values);
  recording.send(device.next.CmdSetBlendConstants, values);
}

void execute_commands(Device& device, VkCommandBuffer commands, std::uint32_t count,
                      const VkCommandBuffer* secondaries) {
  recording_of(device, commands).execute({secondaries, count});
}

/// How the names start of the commands whose pointers follow the rule of `Tape::add`.
constexpr auto kKeptWithPointers = std::to_array<std::string_view>(
    {"CmdBeginConditionalRendering", "CmdBeginTransformFeedback", "CmdBindTransformFeedbackBuffers",
     "CmdBindVertexBuffers", "CmdClearAttachments", "CmdEndTransformFeedback", "CmdPushConstants",
     "CmdSetDepthBias2", "CmdSetDepthClampRange", "CmdSetDiscardRectangle", "CmdSetSampleLocations",
     "CmdSetScissor", "CmdSetVertexInput", "CmdSetViewport"});

constexpr bool is_kept_with_pointers(std::string_view name) {
  return std::ranges::any_of(kKeptWithPointers,
                             [&](std::string_view start) { return name.starts_with(start); });
}

template <auto kNext, bool kIsKept = true>
struct Command;
template <class... Arguments, void (VKAPI_PTR* Next::*kNext)(VkCommandBuffer, Arguments...),
          bool kIsKept>
struct Command<kNext, kIsKept> {
  static void draw(Device& device, VkCommandBuffer commands, Arguments... arguments) {
    recording_of(device, commands).draw(device.next.*kNext, arguments...);
  }

  static void send(Device& device, VkCommandBuffer commands, Arguments... arguments) {
    if constexpr (kIsKept || !(std::is_const_v<std::remove_pointer_t<Arguments>> || ...)) {
      recording_of(device, commands).send(device.next.*kNext, arguments...);
    } else {
      recording_of(device, commands).spoil_tape();
      (device.next.*kNext)(commands, arguments...);
    }
  }
};

}  // namespace

bool may_affect_draws(std::string_view name) {
  const auto has = [&](const char* part) { return name.find(part) != std::string_view::npos; };
  // The last two can be looked up although what they are for is hidden.
  return std::ranges::any_of(std::array{"vkCmdBind", "vkCmdDraw", "vkCmdPush", "vkCmdSet"}, has) &&
         !has("DescriptorBuffer") && !has("SetRendering");
}

Hooks command_hooks() {
  using Begin = const VkSubpassBeginInfo*;
  using End = const VkSubpassEndInfo*;
#define SINTER_DRAW_HOOK(name) SINTER_HOOK(name, Command<&Next::name>::draw),
#define SINTER_STATE_HOOK(name) \
  SINTER_HOOK(name, Command<&Next::name, is_kept_with_pointers(#name)>::send),
  // The first hook of a name counts.
  return {SINTER_HOOK(AllocateCommandBuffers, allocate),
          SINTER_HOOK(FreeCommandBuffers, free_buffers),
          SINTER_HOOK(DestroyCommandPool, destroy_pool),
          SINTER_HOOK(BeginCommandBuffer, begin),
          SINTER_HOOK(EndCommandBuffer, end),
          SINTER_HOOK(QueueSubmit, submit),
          SINTER_HOOK(QueueSubmit2, submit_2),
          SINTER_HOOK(CmdBeginRenderPass,
                      begin_render_pass<&Next::CmdBeginRenderPass, VkSubpassContents>),
          SINTER_HOOK(CmdBeginRenderPass2, begin_render_pass<&Next::CmdBeginRenderPass2, Begin>),
          SINTER_HOOK(CmdBeginRendering, begin_rendering),
          SINTER_HOOK(CmdNextSubpass, next_subpass<&Next::CmdNextSubpass, VkSubpassContents>),
          SINTER_HOOK(CmdNextSubpass2, next_subpass<&Next::CmdNextSubpass2, Begin, End>),
          SINTER_HOOK(CmdEndRenderPass, end_pass<&Next::CmdEndRenderPass>),
          SINTER_HOOK(CmdEndRenderPass2, end_pass<&Next::CmdEndRenderPass2, End>),
          SINTER_HOOK(CmdEndRendering, end_pass<&Next::CmdEndRendering>),
          SINTER_HOOK(CmdBindPipeline, bind_pipeline),
          SINTER_HOOK(CmdSetBlendConstants, set_blend_constants),
          SINTER_HOOK(CmdExecuteCommands, execute_commands),
          SINTER_DRAW_FUNCTIONS(SINTER_DRAW_HOOK) SINTER_STATE_FUNCTIONS(SINTER_STATE_HOOK)};
#undef SINTER_STATE_HOOK
#undef SINTER_DRAW_HOOK
}

}  // namespace sinter::layer
