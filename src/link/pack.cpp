// Scalars may share a Location if they are of one class: interpolated alike and of one width, or
// not interpolated, and all per-vertex, per-patch or per-primitive. Each class gets the fewest
// Locations that hold it. Within that, vectors stay whole where they can, which saves shuffles.
// Each Location held one class before, so there are never more.
//
// Two 16-bit scalars that are not interpolated share a component. A convergent scalar becomes flat,
// unless it saves a Location by filling a gap in an interpolated one.

#include <algorithm>
#include <array>
#include <bitset>
#include <vector>

#include "link/side.hpp"
#include "link/steps.hpp"
#include "support/failure.hpp"

namespace sinter::linker {
namespace {

/// The scalars in one component.
struct Cell {
  uint32_t scalar = 0;
  std::optional<uint32_t> partner;
};
using Cells = InlineVector<Cell, 4>;

struct Class {
  Qualifiers qualifiers;
  /// Zero if it is not interpolated.
  uint32_t width = 0;
  std::vector<Cell> cells;

  size_t locations() const { return (cells.size() + 3) / 4; }
};

constexpr Qualifiers kOfScalarAlone = {Qualifier::Invariant, Qualifier::Relaxed};

void set_class(Scalar& scalar, Qualifiers qualifiers) {
  scalar.qualifiers = qualifiers | (scalar.qualifiers & kOfScalarAlone);
  scalar.made_flat = qualifiers.has(Qualifier::Flat);
}

using LocationSet = std::bitset<kMaxLocations>;

/// One past the highest.
size_t end_of(const LocationSet& locations) {
  size_t end = kMaxLocations;
  while (end != 0 && !locations[end - 1]) --end;
  return end;
}

class Packer {
 public:
  explicit Packer(Survey& survey)
      : survey_(survey), boundary_(survey.boundary), scalars_(boundary_.scalars) {}

  void run() {
    std::vector<uint32_t> flexible;
    for (uint32_t i = 0; i < scalars_.size(); ++i) {
      if (!scalars_[i].output.variable) continue;
      scalars_[i].is_flexible() ? flexible.push_back(i) : add(i);
    }
    if (!flexible.empty()) settle(flexible);
    std::vector<Cells> locations;
    for (const Class& each : classes_) fill(each, locations);
    number(locations);
  }

 private:
  Class& class_for(Qualifiers qualifiers, uint32_t width) {
    for (Class& each : classes_) {
      if (each.qualifiers == qualifiers && each.width == width) return each;
    }
    return classes_.emplace_back(Class{qualifiers, width});
  }

  void add(uint32_t index) {
    const Scalar& scalar = scalars_[index];
    Class& home = class_for(scalar.qualifiers.without(kOfScalarAlone),
                            boundary_.is_interpolated(scalar) ? scalar.number.width : 0);
    if (home.width == 0 && scalar.number.width == 16) {
      for (Cell& cell : home.cells) {
        const Scalar& other = scalars_[cell.scalar];
        if (cell.partner || other.number != scalar.number ||
            bool{other.input.variable} != bool{scalar.input.variable} ||
            !survey_.outputs.are_stored_together(cell.scalar, index)) {
          continue;
        }
        cell.partner = index;
        return;
      }
    }
    home.cells.push_back({index});
  }

  void settle(std::span<const uint32_t> flexible) {
    const size_t flat_count = class_for(Qualifier::Flat, 0).cells.size() + flexible.size();
    // First see how many would fit in gaps.
    std::vector<size_t> sizes;
    for (const Class& each : classes_) sizes.push_back(each.cells.size());
    std::vector<Class*> gaps(flexible.size());
    size_t fitting = 0;
    for (size_t i = 0; i < flexible.size(); ++i) {
      for (size_t c = 0; c < classes_.size() && gaps[i] == nullptr; ++c) {
        if (classes_[c].width != scalars_[flexible[i]].number.width || sizes[c] % 4 == 0) continue;
        gaps[i] = &classes_[c];
        ++sizes[c];
        ++fitting;
      }
    }
    const size_t flat_room = (flat_count - fitting + 3) / 4 * 4;
    size_t excess = flat_count - std::min(flat_count, flat_room);
    for (size_t i = 0; i < flexible.size(); ++i) {
      const bool fills_gap = gaps[i] != nullptr && excess != 0;
      Class& home = fills_gap ? *gaps[i] : class_for(Qualifier::Flat, 0);
      excess -= fills_gap ? 1 : 0;
      set_class(scalars_[flexible[i]], home.qualifiers);
      home.cells.push_back({flexible[i]});
    }
  }

  /// First fit, longest vectors first. Those that are left over are cut up to fill the gaps.
  void fill(const Class& packed, std::vector<Cells>& locations) const {
    std::vector<Cells> vectors;
    for (const Cell& cell : packed.cells) {
      if (vectors.empty() ||
          scalars_[vectors.back()[0].scalar].vector != scalars_[cell.scalar].vector) {
        vectors.emplace_back();
      }
      vectors.back().push_back(cell);
    }
    locations.resize(locations.size() + packed.locations());
    const std::span<Cells> own = std::span(locations).last(packed.locations());
    const auto place = [&](std::span<const Cell> cells) {
      const auto room = std::ranges::find_if(
          own, [&](const Cells& location) { return location.size() + cells.size() <= 4; });
      if (room == own.end()) return false;
      for (const Cell& cell : cells) room->push_back(cell);
      return true;
    };
    std::vector<Cell> left_over;
    for (uint32_t size = 4; size > 0; --size) {
      for (const Cells& vector : vectors) {
        if (vector.size() != size || place(vector)) continue;
        left_over.insert(left_over.end(), vector.begin(), vector.end());
      }
    }
    for (const Cell& cell : left_over) place({&cell, 1});
  }

  bool is_patch(const Cells& cells) const {
    return scalars_[cells[0].scalar].slot >= kFirstPatchSlot;
  }

  /// Locations keep the order of their first scalars, and pass over those that are kept. Devices
  /// limit the highest per-vertex and per-patch Locations, and neither may rise. So the two kinds
  /// are numbered apart if they were before; and if not, the kind that ended lower goes first.
  void number(std::vector<Cells>& locations) {
    std::array<LocationSet, 2> declared;
    std::array<LocationSet, 2> taken;
    for (const auto& [stage, ports] : {std::pair(&boundary_.producer, &boundary_.outputs),
                                       std::pair(&boundary_.consumer, &boundary_.inputs)}) {
      for (const Port& port : *ports) {
        for_each_slot(port, [&, is_kept = bool{stage->module()[port.variable].parent}](
                                const Leaf& /*leaf*/, uint32_t slot) {
          declared[slot / kFirstPatchSlot].set(location_of(slot));
          if (is_kept) taken[slot / kFirstPatchSlot].set(location_of(slot));
        });
      }
    }
    const bool are_apart = (declared[0] & declared[1]).any();
    const bool starts_with_patches = end_of(declared[1]) < end_of(declared[0]);
    if (!are_apart) taken[0] |= taken[1];
    std::ranges::stable_sort(locations, {}, [&](const Cells& cells) {
      return std::pair(is_patch(cells) != starts_with_patches, scalars_[cells[0].scalar].slot);
    });
    for (const Cells& cells : locations) {
      LocationSet& used = taken[are_apart && is_patch(cells) ? 1 : 0];
      uint32_t location = 0;
      while (location < kMaxLocations && used[location]) ++location;
      if (location == kMaxLocations)
        unsupported(boundary_.producer.title(), " has too many outputs");
      used.set(location);
      uint32_t slot = 4 * location + (is_patch(cells) ? kFirstPatchSlot : 0);
      for (const Cell& cell : cells) {
        scalars_[cell.partner.value_or(cell.scalar)].destination = slot;
        scalars_[cell.scalar].destination = slot++;
      }
    }
  }

  Survey& survey_;
  Boundary& boundary_;
  std::vector<Scalar>& scalars_;
  std::vector<Class> classes_;
};

/// A Location becomes flat only as a whole.
void stay_in_place(std::vector<Scalar>& scalars) {
  std::bitset<kSlotCount / 4> is_settled;
  for (const Scalar& scalar : scalars) {
    if (scalar.output.variable && !scalar.is_flexible()) is_settled[scalar.slot / 4] = true;
  }
  for (Scalar& scalar : scalars) {
    if (!scalar.output.variable) continue;
    scalar.destination = scalar.slot;
    if (!is_settled[scalar.slot / 4]) set_class(scalar, Qualifier::Flat);
    if (scalar.fate != Fate::Packed) continue;
    scalar.fate = Fate::Kept;
    scalar.reason = "packing is off";
  }
}

}  // namespace

void assign_slots(Survey& survey, bool pack) {
  std::vector<Scalar>& scalars = survey.boundary.scalars;
  for (uint32_t i = 0; i < scalars.size(); ++i) {
    if (scalars[i].input.variable || !scalars[i].output.variable) continue;
    // The producer read it back, but perhaps only for outputs that have since gone.
    survey.retire(i, Fate::Removed);
    if (!scalars[i].output.variable) continue;
    scalars[i].reason = "the producer reads it back";
    if (scalars[i].fate == Fate::Removed) scalars[i].fate = Fate::Packed;
  }
  pack ? Packer(survey).run() : stay_in_place(scalars);
}

}  // namespace sinter::linker
