// What the parts of `scalarize` share.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "link/boundary.hpp"
#include "stage/accesses.hpp"

namespace sinter::linker {

template <class Visit>
void for_each_slot(const Port& port, Visit visit) {
  for (const Leaf& leaf : port.leaves) {
    for (uint32_t slot = leaf.slot; slot < leaf.end_slot(); ++slot) visit(leaf, slot);
  }
}

/// One stage's view of the boundary.
struct Side {
  Side(Stage& owner, std::vector<LinkedPort>& declared, grammar::StorageClass direction)
      : stage(owner), ports(declared), storage(direction), accesses(owner.module(), declared) {}

  Stage& stage;
  std::vector<LinkedPort>& ports;
  grammar::StorageClass storage;
  Accesses accesses;
};

/// What a declared number travels as.
Number number_for(const Boundary& boundary, Number declared);

/// Settles whether each port is dropped, kept or split.
void judge_ports(const Boundary& boundary, Side& outputs, Side& inputs);

/// Sends the accesses of split ports to their scalars, of which `indices` has one for each slot,
/// and removes the ports that are not kept. Returns whether anything larger than a vector was
/// loaded.
bool split_accesses(const Boundary& boundary, const Side& side, std::span<const uint16_t> indices);

}  // namespace sinter::linker
