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

  bool can_run() const { return !context_.is_for_statistics(); }
  /// Sets every resource to `inputs` and runs the preparations, for `time`.
  void load(Inputs inputs, std::span<const Launch> preparations);
  /// The seconds that each launch takes. Each starts from what was loaded, but for the attachments.
  std::vector<double> time(std::span<const Launch> launches) const;

 private:
  void write(const Inputs& inputs) const;
  void record_run(VkCommandBuffer commands, const Inputs& inputs,
                  std::span<const Launch> launches) const;
  void record_launch(VkCommandBuffer commands, const Inputs& inputs, const Launch& launch) const;

  const Context& context_;
  Layout layout_;
  Scope scope_;
  std::vector<Storage> storage_;
  Descriptors descriptors_;
  std::optional<RenderPass> render_pass_;
  /// Without its resources.
  Inputs loaded_;
};

}  // namespace sinter::device
