#pragma once

#include "preamble/draft.hpp"
#include "preamble/twins.hpp"

namespace sinter::preamble {

/// Copies into the draft all that a stage computes the same for a whole draw. `producer` is the
/// twins of the stage that its feeds come from. `extents` grows by what this stage always reads.
Twins mirror(const Donor& stage, const Twins* producer, Draft& draft, Extents& extents,
             bool reads_images);

}  // namespace sinter::preamble
