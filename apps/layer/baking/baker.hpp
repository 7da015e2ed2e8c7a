// Makes variants of pipelines for the push constants that hold steady, and binds them.
//
// This is a layer of its own below the rest, so it sees pipelines as the driver gets them. It keeps
// what it takes to create one again (recipe.cpp), watches the values at each draw and dispatch
// (commands.cpp, learner.cpp), and compiles in the background (variants.cpp).
//
// Only a fragment or a compute stage is baked. Positions then come from the very same code, so a
// pass that tests for equal depth cannot tell a variant from its pipeline.
#pragma once

#include <atomic>

#include "layer/context.hpp"
#include "layer/worker.hpp"

namespace sinter::layer {

class Tracker;
class Variants;

// A program may destroy these once its pipelines are made. The driver's objects last as long as
// their records, which recipes share.

struct HeldLayout {
  Owned<VkPipelineLayout> object;
  std::vector<VkPushConstantRange> ranges;

  /// Whether push constants that were set with one layout may be read with the other.
  bool is_compatible(const HeldLayout& other) const;
};

struct Attachments {
  bool colors = false;
  bool depth_or_stencil = false;
};

struct HeldRenderPass {
  Owned<VkRenderPass> object;
  std::vector<Attachments> subpasses;
};

struct Baker {
  explicit Baker(const Device& above) : device(above) {}

  /// The rest of the layer.
  const Device& device;
  PFN_vkGetDeviceProcAddr lookup = nullptr;
  DeviceFunctions next;
  Hooks hooks;

  Registry<VkShaderModule, const Words> modules;
  Registry<VkPipelineLayout, const HeldLayout> layouts;
  Registry<VkRenderPass, const HeldRenderPass> render_passes;
  /// Only those that can have variants.
  Registry<VkPipeline, Variants> pipelines;
  Registry<VkCommandBuffer, Tracker> trackers;

  /// Set once the program may use a command whose effects are not followed.
  std::atomic<bool> is_off = false;
  std::atomic<std::uint64_t> recordings = 0;
  std::atomic<std::size_t> variant_count = 0;
  Worker compiler;
};

/// Puts a baker below `device`, which has just been created, by replacing its `lookup`.
/// `has_allocator` is whether it or its instance has allocation callbacks.
void insert_baker(Device& device, const VkDeviceCreateInfo& info, bool has_allocator);

Hooks baker_object_hooks();
Hooks baker_command_hooks();

}  // namespace sinter::layer
