// Follows each command buffer's push constants, and binds the pipeline that suits them.
//
// A pipeline is bound only just before a draw or a dispatch. Binding sets a pipeline's static state
// again, and only there is it sure that the program has set none of that since, for its next
// pipeline. The exception would be active transform feedback, so such pipelines have no variants.

#include <cstring>

#include "layer/baking/variants.hpp"

namespace sinter::layer {

class Tracker {
 public:
  explicit Tracker(VkCommandPool pool, std::uint64_t recording = 0)
      : pool_(pool), recording_(recording) {}

  VkCommandPool pool() const { return pool_; }

  /// `variants` may be null.
  void bind(VkPipelineBindPoint point, VkPipeline pipeline, std::shared_ptr<Variants> variants) {
    if (point > VK_PIPELINE_BIND_POINT_COMPUTE) return;
    Point& at = points_[point];
    at.given = at.bound = pipeline;
    at.variants = std::move(variants);
    at.has_changed = true;
  }

  /// Drivers differ in what outlives a push with other ranges or for other stages, so nothing does.
  void push(std::shared_ptr<const HeldLayout> layout, VkShaderStageFlags stages,
            std::uint32_t offset, std::span<const std::byte> bytes) {
    if (!layout || !layout_ || !layout->is_compatible(*layout_)) forget_words();
    layout_ = std::move(layout);
    if (!layout_) return;
    const std::size_t first = offset / 4;
    const std::size_t end = std::min<std::size_t>(first + bytes.size() / 4, kPushWords);
    for (Point& at : points_) {
      at.has_changed = true;
      for (std::size_t i = first; i < end; ++i) {
        at.words.known[i] = (stages & at.stage) != 0;
        std::memcpy(&at.words.values[i], &bytes[4 * (i - first)], 4);
      }
    }
  }

  void forget_words() {
    for (Point& at : points_) {
      at.words.known.reset();
      at.has_changed = true;
    }
  }

  void prepare(const Baker& baker, VkCommandBuffer commands, VkPipelineBindPoint point) {
    Point& at = points_[point];
    if (!at.variants || !std::exchange(at.has_changed, false)) return;
    const bool can_bake = !baker.is_off && layout_ && layout_->is_compatible(at.variants->layout());
    const VkPipeline variant = can_bake ? at.variants->choose(at.words, recording_) : VkPipeline{};
    const VkPipeline wanted = variant ? variant : at.given;
    if (std::exchange(at.bound, wanted) != wanted) {
      baker.next.CmdBindPipeline(commands, point, wanted);
    }
  }

 private:
  struct Point {
    VkShaderStageFlags stage;
    /// By the program, and in fact.
    VkPipeline given{};
    VkPipeline bound{};
    std::shared_ptr<Variants> variants;
    /// As `stage` reads them.
    PushWords words;
    bool has_changed = false;
  };

  VkCommandPool pool_;
  std::uint64_t recording_;
  /// Of the last push.
  std::shared_ptr<const HeldLayout> layout_;
  /// By VkPipelineBindPoint.
  std::array<Point, 2> points_ = {{{VK_SHADER_STAGE_FRAGMENT_BIT}, {VK_SHADER_STAGE_COMPUTE_BIT}}};
};

namespace {

Tracker& tracker(const Baker& baker, VkCommandBuffer commands) {
  return *baker.trackers.find(commands);
}

VkResult add_trackers(Baker& baker, VkDevice handle, const VkCommandBufferAllocateInfo* info,
                      VkCommandBuffer* buffers) {
  check(baker.next.AllocateCommandBuffers(handle, info, buffers));
  for (const VkCommandBuffer commands : std::span(buffers, info->commandBufferCount)) {
    baker.trackers.add(commands, std::make_shared<Tracker>(info->commandPool));
  }
  return VK_SUCCESS;
}

void remove_trackers(Baker& baker, VkDevice handle, VkCommandPool pool, std::uint32_t count,
                     const VkCommandBuffer* buffers) {
  for (const VkCommandBuffer commands : std::span(buffers, count)) baker.trackers.remove(commands);
  baker.next.FreeCommandBuffers(handle, pool, count, buffers);
}

void remove_pool(Baker& baker, VkDevice handle, VkCommandPool pool,
                 const VkAllocationCallbacks* allocator) {
  baker.trackers.remove_if([&](const Tracker& each) { return each.pool() == pool; });
  baker.next.DestroyCommandPool(handle, pool, allocator);
}

VkResult track_begin(Baker& baker, VkCommandBuffer commands, const VkCommandBufferBeginInfo* info) {
  const VkResult result = baker.next.BeginCommandBuffer(commands, info);
  Tracker& state = tracker(baker, commands);
  state = Tracker(state.pool(), ++baker.recordings);
  return result;
}

void track_pipeline(Baker& baker, VkCommandBuffer commands, VkPipelineBindPoint point,
                    VkPipeline pipeline) {
  tracker(baker, commands).bind(point, pipeline, baker.pipelines.find(pipeline));
  baker.next.CmdBindPipeline(commands, point, pipeline);
}

void track_shaders(Baker& baker, VkCommandBuffer commands, std::uint32_t count,
                   const VkShaderStageFlagBits* stages, const VkShaderEXT* shaders) {
  for (const VkShaderStageFlagBits stage : std::span(stages, count)) {
    const bool is_compute = stage == VK_SHADER_STAGE_COMPUTE_BIT;
    tracker(baker, commands)
        .bind(is_compute ? VK_PIPELINE_BIND_POINT_COMPUTE : VK_PIPELINE_BIND_POINT_GRAPHICS, {},
              {});
  }
  baker.next.CmdBindShadersEXT(commands, count, stages, shaders);
}

void track_push(Baker& baker, VkCommandBuffer commands, VkPipelineLayout layout,
                VkShaderStageFlags stages, std::uint32_t offset, std::uint32_t size,
                const void* values) {
  tracker(baker, commands)
      .push(baker.layouts.find(layout), stages, offset,
            {static_cast<const std::byte*>(values), size});
  baker.next.CmdPushConstants(commands, layout, stages, offset, size, values);
}

void track_push_2(Baker& baker, VkCommandBuffer commands, const VkPushConstantsInfoKHR* info) {
  // An extension may send the values elsewhere.
  tracker(baker, commands)
      .push(info->pNext == nullptr ? baker.layouts.find(info->layout) : nullptr, info->stageFlags,
            info->offset, {static_cast<const std::byte*>(info->pValues), info->size});
  baker.next.CmdPushConstants2(commands, info);
}

void track_secondaries(Baker& baker, VkCommandBuffer commands, std::uint32_t count,
                       const VkCommandBuffer* secondaries) {
  tracker(baker, commands).forget_words();
  baker.next.CmdExecuteCommands(commands, count, secondaries);
}

template <VkPipelineBindPoint kPoint, auto kNext>
struct Launch;
template <VkPipelineBindPoint kPoint, class... Arguments,
          void (VKAPI_PTR* Next::*kNext)(VkCommandBuffer, Arguments...)>
struct Launch<kPoint, kNext> {
  static void call(Baker& baker, VkCommandBuffer commands, Arguments... arguments) {
    tracker(baker, commands).prepare(baker, commands, kPoint);
    (baker.next.*kNext)(commands, arguments...);
  }
};

}  // namespace

Hooks baker_command_hooks() {
#define SINTER_DRAW_HOOK(name) \
  SINTER_HOOK(name, Launch<VK_PIPELINE_BIND_POINT_GRAPHICS, &Next::name>::call),
#define SINTER_DISPATCH_HOOK(name) \
  SINTER_HOOK(name, Launch<VK_PIPELINE_BIND_POINT_COMPUTE, &Next::name>::call),
  return {SINTER_HOOK(AllocateCommandBuffers, add_trackers),
          SINTER_HOOK(FreeCommandBuffers, remove_trackers),
          SINTER_HOOK(DestroyCommandPool, remove_pool),
          SINTER_HOOK(BeginCommandBuffer, track_begin),
          SINTER_HOOK(CmdBindPipeline, track_pipeline),
          SINTER_HOOK(CmdBindShadersEXT, track_shaders),
          SINTER_HOOK(CmdPushConstants, track_push),
          SINTER_HOOK(CmdPushConstants2, track_push_2),
          SINTER_HOOK(CmdExecuteCommands, track_secondaries),
          SINTER_DRAW_FUNCTIONS(SINTER_DRAW_HOOK) SINTER_DISPATCH_FUNCTIONS(SINTER_DISPATCH_HOOK)};
#undef SINTER_DISPATCH_HOOK
#undef SINTER_DRAW_HOOK
}

}  // namespace sinter::layer
