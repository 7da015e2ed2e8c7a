// A stage's inputs or outputs, laid out as "Location and Component Assignment" in the Vulkan
// specification says. Built-ins are no part of this.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "ir/types.hpp"
#include "rewrite/stage.hpp"

namespace sinter::linker {

using rewrite::Stage;

/// Eight times what devices offer. It bounds the linker's work on each pair of varyings.
inline constexpr uint32_t kMaxLocations = 256;

/// A slot is one component of one Location: 4 * location + component. Some compilers number
/// per-patch data apart from the rest, so its slots start here.
inline constexpr uint32_t kFirstPatchSlot = 4 * kMaxLocations;
inline constexpr uint32_t kSlotCount = 2 * kFirstPatchSlot;
inline uint32_t location_of(uint32_t slot) { return slot % kFirstPatchSlot / 4; }

enum class Qualifier : uint8_t {
  Flat = 1 << 0,
  NoPerspective = 1 << 1,
  Centroid = 1 << 2,
  Sample = 1 << 3,
  Patch = 1 << 4,
  PerPrimitive = 1 << 5,
  Invariant = 1 << 6,
  Relaxed = 1 << 7,
};
using Qualifiers = BitMask<Qualifier>;

/// A scalar type that belongs to no module.
struct Number {
  ir::ScalarKind kind = ir::ScalarKind::Int;
  uint8_t width = 32;
  bool is_signed = false;

  static Number of(ir::TypeFacts facts) { return {facts.kind, facts.width, facts.is_signed}; }
  bool operator==(const Number&) const = default;
  ir::Value type_in(ir::Module& module, uint32_t lanes = 1) const;
};
inline constexpr Number kUint = {};

/// A scalar or a vector within an input or output.
struct Leaf {
  std::string name;
  uint32_t slot = 0;
  Number number;
  uint32_t lanes = 1;
  Qualifiers qualifiers;
  /// The outermost array or matrix that holds it, or else its own type. Vulkan matches these.
  ir::Value shape;
  /// Whether it is the first leaf of that.
  bool starts_shape = true;

  uint32_t slots_per_lane() const { return number.width == 64 ? 2 : 1; }
  uint32_t end_slot() const { return slot + lanes * slots_per_lane(); }
  /// As a fragment input: Flat unless it is interpolated, and the qualifiers that then matter.
  Qualifiers interpolation() const;
};

inline constexpr std::string_view kHasInitializer = "it has an initializer";

/// An Input or Output variable.
struct Port {
  ir::Value variable;
  /// The length of the outer array that has an element for each vertex or primitive, or 0.
  uint32_t vertices = 0;
  /// In the order of members, elements and columns. There is at least one.
  std::vector<Leaf> leaves;
  /// Why it cannot be taken apart. Empty if it can.
  std::string_view obstacle;
  /// It stays even if nothing reads it.
  bool is_pinned = false;
  /// How many Locations it takes is not known until the pipeline is made.
  bool is_unsized = false;
  /// It is an array of tessellation levels, whose elements count as the lanes of one vector.
  bool is_levels = false;

  void pin(std::string_view reason) {
    if (!is_pinned) obstacle = reason;
    is_pinned = true;
  }
  bool has(Qualifier qualifier) const;
};

/// In the order of their slots, whatever the order of their declarations.
std::vector<Port> describe_ports(const Stage& stage, grammar::StorageClass storage);

/// The decorations for `slot` and for all qualifiers but Relaxed, which is a flag.
void decorate_port(Stage& stage, ir::Value variable, uint32_t slot, Qualifiers qualifiers);

}  // namespace sinter::linker
