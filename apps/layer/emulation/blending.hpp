// A pipeline's blending and logic op: from Vulkan's state to Sinter's, and what the device keeps.
#pragma once

#include "layer/context.hpp"

namespace sinter::layer {

/// Adds to the job what is to be lowered: what the device lacks, and what SINTER_LOWER names where
/// a shader can do it. Takes out of `info` the state that has no effect.
void plan_blending(const Device& device, const Layout& layout, Copies& copies,
                   VkGraphicsPipelineCreateInfo& info, Job& job);

/// Takes from the device what the shaders now do, and notes what they need at a draw.
void switch_off_blending(const Job& job, const Outcome& outcome, Copies& copies,
                         VkGraphicsPipelineCreateInfo& info, DrawNeeds& needs);

bool uses_second_source(const PipelineState& state);

}  // namespace sinter::layer
