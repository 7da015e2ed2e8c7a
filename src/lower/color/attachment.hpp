#pragma once

#include "lower/color/blend.hpp"
#include "lower/color/plan.hpp"

namespace sinter::lowering {

/// Builds the texel, in the attachment's real format, that `source` leaves there. `read_texel`
/// gives the one from before.
Term combine(Shader& shader, const state::ColorOutput& state, const AttachmentPlan& plan,
             const Term& source, const Term& second_source, const LazyTerm& read_texel);

}  // namespace sinter::lowering
