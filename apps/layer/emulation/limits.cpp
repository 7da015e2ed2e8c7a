#include "layer/emulation/limits.hpp"

#include "layer/emulation/destination_layout.hpp"

namespace sinter::layer {
namespace {

constexpr std::uint32_t kLeastColorAttachments = 4;
constexpr std::uint32_t kLeastInputAttachments = 4;
constexpr std::uint32_t kLeastStageUniformBuffers = 12;
constexpr std::uint32_t kLeastUniformBuffers = 72;
constexpr std::uint32_t kLeastAfterBindResources = 500000;
constexpr std::uint32_t kLeastComponents = 64;

void keep_back(std::uint32_t& limit, std::uint32_t count, std::uint32_t least) {
  if (limit > least) limit -= std::min(count, limit - least);
}

std::uint32_t most_input_attachments(const VkPhysicalDeviceLimits& limits) {
  return std::min(limits.maxPerStageDescriptorInputAttachments,
                  limits.maxDescriptorSetInputAttachments);
}

}  // namespace

bool can_spare_descriptors(const VkPhysicalDeviceLimits& limits) {
  return most_input_attachments(limits) >= kLeastInputAttachments + kLeastColorAttachments &&
         limits.maxPerStageDescriptorUniformBuffers > kLeastStageUniformBuffers;
}

Reserve::Reserve(const VkPhysicalDeviceLimits& own, const Lowerings& lacks, const Lowerings& forces)
    : color_attachments_(own.maxColorAttachments) {
  if (lacks.clip) components_ += state::kMaxClipPlanes;
  if (lacks.cull) components_ += state::kMaxClipPlanes;
  if (lacks.logic_op && !forces.logic_op) {
    color_attachments_ =
        std::min(color_attachments_, most_input_attachments(own) - kLeastInputAttachments);
  }
  // A logic op reads every attachment. A second source goes with the first alone.
  if (lacks.reads_destination()) {
    input_attachments_ = lacks.logic_op ? std::min(color_attachments_, state::kMaxAttachments) : 1;
    uniform_buffers_ = lacks.blend ? 1 : 0;
    resources_ = kDestinationBindings;
  }
}

void Reserve::take_from(VkPhysicalDeviceLimits& limits) const {
  limits.maxColorAttachments = color_attachments_;
  keep_back(limits.maxPerStageDescriptorInputAttachments, input_attachments_,
            kLeastInputAttachments);
  keep_back(limits.maxDescriptorSetInputAttachments, input_attachments_, kLeastInputAttachments);
  keep_back(limits.maxPerStageDescriptorUniformBuffers, uniform_buffers_,
            kLeastStageUniformBuffers);
  keep_back(limits.maxDescriptorSetUniformBuffers, uniform_buffers_, kLeastUniformBuffers);
  limits.maxPerStageResources -= resources_;
  for (std::uint32_t* const limit :
       {&limits.maxVertexOutputComponents, &limits.maxTessellationControlPerVertexInputComponents,
        &limits.maxTessellationControlPerVertexOutputComponents,
        &limits.maxTessellationEvaluationInputComponents,
        &limits.maxTessellationEvaluationOutputComponents, &limits.maxGeometryInputComponents,
        &limits.maxGeometryOutputComponents, &limits.maxFragmentInputComponents}) {
    keep_back(*limit, components_, kLeastComponents);
  }
}

void Reserve::take_from_chain(VkPhysicalDeviceProperties2& properties) const {
  const auto take = [&](auto* limits) {
    if (limits == nullptr) return;
    keep_back(limits->maxPerStageDescriptorUpdateAfterBindInputAttachments, input_attachments_,
              kLeastInputAttachments);
    keep_back(limits->maxDescriptorSetUpdateAfterBindInputAttachments, input_attachments_,
              kLeastInputAttachments);
    keep_back(limits->maxPerStageDescriptorUpdateAfterBindUniformBuffers, uniform_buffers_,
              kLeastStageUniformBuffers);
    keep_back(limits->maxDescriptorSetUpdateAfterBindUniformBuffers, uniform_buffers_,
              kLeastUniformBuffers);
    keep_back(limits->maxPerStageUpdateAfterBindResources, resources_, kLeastAfterBindResources);
  };
  take(find_in_output<VkPhysicalDeviceVulkan12Properties>(&properties));
  take(find_in_output<VkPhysicalDeviceDescriptorIndexingProperties>(&properties));
}

}  // namespace sinter::layer
