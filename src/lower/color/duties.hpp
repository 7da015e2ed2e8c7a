// The fixed-function state that a pipeline must have once its colour output is lowered.
#pragma once

#include <span>

#include "lower/color/plan.hpp"

namespace sinter::lowering {

// `has_unnamed_output` is whether the shader has a colour for which there is no plan.

void note_switches(Shader& shader, const state::ColorOutput& state,
                   std::span<const AttachmentPlan> plans, bool has_unnamed_output);
void note_attachment(Shader& shader, const AttachmentPlan& plan, LoweredState::Attachment& report);
void note_constant_order(Shader& shader, const ChannelMap::Lanes& order, bool has_unnamed_output,
                         LoweredState& report);

}  // namespace sinter::lowering
