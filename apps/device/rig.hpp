// One set of resources on the device, against which any number of pipelines can be run.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "device/context.hpp"
#include "device/descriptors.hpp"
#include "device/graphics.hpp"
#include "device/layout.hpp"
#include "device/storage.hpp"

namespace sinter::device {

/// Every member throws `Unsupported` for what the device cannot do. On a device that is for
/// statistics it has no resources, and can only compile.
class Rig {
 public:
  Rig(const Context& context, Layout layout);

  /// Takes one compute shader or the stages of a graphics pipeline. The rig owns the result.
  VkPipeline compile(std::span<const Shader> shaders,
                     const SpecializationData& specialization = {});

  /// Resets every resource to `inputs`, then runs the launches; each sees the last one's writes.
  Outputs run(const Inputs& inputs, std::span<const Launch> launches) const;

 private:
  void record_launch(VkCommandBuffer commands, const Inputs& inputs, const Launch& launch) const;

  const Context& context_;
  Layout layout_;
  Scope scope_;
  std::vector<Storage> storage_;
  Descriptors descriptors_;
  std::optional<RenderPass> render_pass_;
};

}  // namespace sinter::device
