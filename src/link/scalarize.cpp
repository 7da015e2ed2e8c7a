// Gives each scalar of the producer's outputs a record and, unless its varying is dropped or kept,
// a variable on each side.

#include <vector>

#include "link/side.hpp"
#include "link/steps.hpp"

namespace sinter::linker {
namespace {

using namespace ir;
using grammar::StorageClass;

Qualifiers qualifiers_for(const Boundary& boundary, const Leaf& output, const Leaf* input) {
  using enum Qualifier;
  Qualifiers result = output.qualifiers & Qualifiers(Patch, PerPrimitive, Invariant, Relaxed);
  if (input != nullptr && !input->qualifiers.has(Relaxed)) result = result.without(Relaxed);
  if (boundary.consumer.kind() != ShaderStage::Fragment) return result;
  if (input == nullptr) return result | Flat;
  return result | input->interpolation();
}

/// Returns the index of the scalar in each slot that is split.
std::vector<uint16_t> add_scalars(Boundary& boundary, const Side& outputs, const Side& inputs) {
  std::vector<uint16_t> indices(kSlotCount);
  std::vector<Scalar>& scalars = boundary.scalars;
  scalars.reserve(4 * outputs.ports.size());
  for (const LinkedPort& port : outputs.ports) {
    for_each_slot(port, [&](const Leaf& leaf, uint32_t slot) {
      const auto index = static_cast<uint16_t>(scalars.size());
      const bool starts_vector = slot == leaf.slot || slot % 4 == 0;
      Scalar scalar{.slot = slot,
                    .number = number_for(boundary, leaf.number),
                    .qualifiers = qualifiers_for(boundary, leaf, nullptr),
                    .output = {{}, port.vertices, &leaf},
                    .vector = starts_vector ? index : scalars.back().vector};
      if (port.is_dropped) {
        scalar.fate = Fate::Removed;
      } else if (port.is_kept()) {
        scalar.fate = Fate::Kept;
        scalar.reason = port.obstacle;
        scalar.destination = slot;
      } else {
        indices[slot] = index;
        declare_end(boundary.producer, StorageClass::Output, scalar.output, scalar.number);
      }
      scalars.push_back(scalar);
    });
  }
  for (const LinkedPort& port : inputs.ports) {
    if (!port.is_split()) continue;
    for_each_slot(port, [&](const Leaf& leaf, uint32_t slot) {
      Scalar& scalar = scalars[indices[slot]];
      scalar.qualifiers = qualifiers_for(boundary, *scalar.output.leaf, &leaf);
      scalar.input = {{}, port.vertices, &leaf};
      declare_end(boundary.consumer, StorageClass::Input, scalar.input, scalar.number);
    });
  }
  return indices;
}

}  // namespace

bool scalarize(Boundary& boundary) {
  Side outputs(boundary.producer, boundary.outputs, StorageClass::Output);
  Side inputs(boundary.consumer, boundary.inputs, StorageClass::Input);
  judge_ports(boundary, outputs, inputs);
  const std::vector<uint16_t> indices = add_scalars(boundary, outputs, inputs);
  split_accesses(boundary, outputs, indices);
  return split_accesses(boundary, inputs, indices);
}

}  // namespace sinter::linker
