// Hoisting from stages that are being linked, while each scalar varying has variables of its own.

#include <algorithm>

#include "link/lanes.hpp"
#include "link/steps.hpp"
#include "pipeline/preamble.hpp"

namespace sinter::pipeline {
namespace {

using linker::Boundary;
using linker::Scalar;

/// An output that some path leaves unwritten may be taken to hold the same as on the others.
std::vector<preamble::Feed> find_feeds(Boundary& boundary) {
  const ir::Module& producer = boundary.producer.module();
  const linker::Survey survey(boundary);
  std::vector<preamble::Feed> feeds;
  for (size_t i = 0; i < boundary.scalars.size(); ++i) {
    const Scalar& scalar = boundary.scalars[i];
    const std::span<const linker::Use> stores = survey.outputs.stores(i);
    if (!scalar.input.variable || scalar.input.vertices != 0 || stores.empty() ||
        scalar.is_anchor || scalar.qualifiers.has(linker::Qualifier::Invariant) ||
        survey.inputs.is_interpolated_at(i)) {
      continue;
    }
    const ir::Value stored = producer[stores.front().inst].stored_value();
    const auto is_same = [&](const linker::Use& use) {
      return producer[use.inst].stored_value() == stored;
    };
    if (!std::ranges::all_of(stores, is_same)) continue;
    feeds.push_back({stored, scalar.input.variable});
  }
  return feeds;
}

void prune(Boundary& boundary) {
  std::vector<Scalar*> present;
  for (Scalar& scalar : boundary.scalars) {
    if (scalar.fate == linker::Fate::Packed) present.push_back(&scalar);
  }
  linker::Survey survey(boundary);
  linker::remove_unread(survey, linker::Demand(boundary.consumer.module()));
  boundary.producer.commit();
  boundary.consumer.commit();
  for (Scalar* scalar : present) {
    if (scalar->fate != linker::Fate::Removed) continue;
    scalar->fate = linker::Fate::MovedToConsumer;
    scalar->reason = "the preamble computes it";
  }
}

}  // namespace

Varyings varyings_across(Boundary& boundary) {
  if (!boundary.is_vertex_to_fragment() || !boundary.may_change_rounding()) return {};
  return {[&boundary] { return find_feeds(boundary); }, [&boundary] { prune(boundary); }};
}

}  // namespace sinter::pipeline
