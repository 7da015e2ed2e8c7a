#pragma once

#include <span>

#include "lower/color/plan.hpp"

namespace sinter::lowering {

/// Sets the `device_equations` of the attachments that the device blends, or refuses if there are
/// none that are right. Returns the order in which the device must get its blend constants.
ChannelMap::Lanes plan_device_blending(const state::ColorOutput& state,
                                       std::span<AttachmentPlan> plans);

}  // namespace sinter::lowering
