#include <bitset>

#include "link/steps.hpp"

namespace sinter::linker {
namespace {

Varying::Slot place_of(uint32_t slot) { return {location_of(slot), slot % 4}; }

/// A merged scalar is now found where its twin is.
std::optional<uint32_t> destination_of(const Boundary& boundary, const Scalar& scalar) {
  return (scalar.fate == Fate::Merged ? boundary.scalars[scalar.twin] : scalar).destination;
}

/// Whether `next` goes on from `scalar`, in the same row.
bool continues(const Boundary& boundary, const Scalar& scalar, const Scalar& next) {
  const std::optional<uint32_t> to = destination_of(boundary, scalar);
  const std::optional<uint32_t> next_to = destination_of(boundary, next);
  return next.vector == scalar.vector && next.fate == scalar.fate &&
         next.made_flat == scalar.made_flat && next.reason == scalar.reason &&
         (to ? next_to == *to + 1 && *to % 4 != 3 : !next_to);
}

/// With a swizzle, if the row is only part of its vector.
std::string name_for(const Scalar& first, uint32_t count) {
  const Leaf* leaf = first.output.leaf;
  if (leaf == nullptr) return {};
  if (leaf->name.empty() || leaf->lanes == 1 || count == leaf->end_slot() - leaf->slot) {
    return leaf->name;
  }
  const uint32_t from = (first.slot - leaf->slot) / leaf->slots_per_lane();
  const uint32_t last = (first.slot + count - 1 - leaf->slot) / leaf->slots_per_lane();
  return leaf->name + "." + std::string("xyzw").substr(from, last - from + 1);
}

}  // namespace

LinkedInterface report(const Boundary& boundary) {
  LinkedInterface result{boundary.producer.kind(), boundary.consumer.kind()};
  const std::vector<Scalar>& scalars = boundary.scalars;
  std::bitset<kMaxLocations> before;
  std::bitset<kMaxLocations> after;
  for (size_t first = 0, end = 1; first < scalars.size(); first = end++) {
    while (end < scalars.size() && continues(boundary, scalars[end - 1], scalars[end])) ++end;
    const Scalar& scalar = scalars[first];
    const auto count = static_cast<uint32_t>(end - first);
    Varying row{.name = name_for(scalar, count),
                .components = count,
                .fate = scalar.fate,
                .made_flat = scalar.made_flat,
                .reason = std::string(scalar.reason)};
    if (scalar.output.leaf != nullptr) row.from = place_of(scalar.slot);
    if (const std::optional<uint32_t> to = destination_of(boundary, scalar)) row.to = place_of(*to);
    result.varyings.push_back(std::move(row));
  }
  for (const Scalar& scalar : scalars) {
    before[location_of(scalar.slot)] = true;
    if (scalar.destination) after[location_of(*scalar.destination)] = true;
  }
  result.locations_before = static_cast<uint32_t>(before.count());
  result.locations_after = static_cast<uint32_t>(after.count());
  return result;
}

}  // namespace sinter::linker
