// A pipeline's blending and logic op: from Vulkan's state to Sinter's, and what the device keeps.
#pragma once

#include "layer/context.hpp"

namespace sinter::layer {

/// Adds to the job what is to be lowered. Returns whether the pipeline has colour blend state.
bool plan_blending(const Device& device, const VkGraphicsPipelineCreateInfo& info,
                   const Layout& layout, Job& job);

/// Takes from the device what the shaders now do, and notes what they need at a draw.
void switch_off_blending(const Device& device, const Job& job, const Outcome& outcome,
                         Copies& copies, VkGraphicsPipelineCreateInfo& info, DrawNeeds& needs);

bool uses_second_source(const PipelineState& state);

}  // namespace sinter::layer
