// A scalar goes if no lane that matters comes from it, unless sample shading would go with it.

#include <algorithm>

#include "link/lanes.hpp"
#include "link/steps.hpp"

namespace sinter::linker {
namespace {

/// Marks one scalar with Sample to stay, unless something already keeps sample shading on.
template <class IsRead>
void choose_anchor(Boundary& boundary, IsRead is_read) {
  const auto stays = [&](const Port& port) {
    return boundary.consumer.module()[port.variable].parent && port.has(Qualifier::Sample);
  };
  if (std::ranges::any_of(boundary.inputs, stays) ||
      std::ranges::any_of(boundary.scalars, &Scalar::is_anchor)) {
    return;
  }
  Scalar* anchor = nullptr;
  for (uint32_t i = 0; i < boundary.scalars.size(); ++i) {
    if (!boundary.scalars[i].qualifiers.has(Qualifier::Sample)) continue;
    if (anchor == nullptr || is_read(i)) anchor = &boundary.scalars[i];
    if (is_read(i)) break;
  }
  if (anchor == nullptr) return;
  anchor->is_anchor = true;
  anchor->reason = "it turns on sample shading";
}

}  // namespace

void remove_unread(Survey& survey, const Demand& demand) {
  const auto is_read = [&](uint32_t index) {
    return std::ranges::any_of(survey.inputs.loads(index),
                               [&](const Use& load) { return demand.lanes(load.inst) != 0; });
  };
  choose_anchor(survey.boundary, is_read);
  for (uint32_t i = 0; i < survey.boundary.scalars.size(); ++i) {
    const Scalar& scalar = survey.boundary.scalars[i];
    if (scalar.output.variable && !scalar.is_anchor && !is_read(i)) survey.retire(i, Fate::Removed);
  }
}

}  // namespace sinter::linker
