// A stage's inputs and outputs, laid out as "Location and Component Assignment" in the Vulkan
// specification says. Each variable is a port, and each scalar, vector or built-in in it a leaf:
//
//     layout(location = 2) out B { vec3 a; mat2 m; } b;      b.a     b.m[0]   b.m[1]
//                                                 slots      8-10    12-13    16-17
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "stage/stage.hpp"

namespace sinter::stage {

/// Eight times what devices offer. It bounds the work on each pair of varyings.
inline constexpr uint32_t kMaxLocations = 256;

/// A slot is one component of one Location: 4 * location + component. Some compilers number
/// per-patch data apart from the rest, so its slots start here.
inline constexpr uint32_t kFirstPatchSlot = 4 * kMaxLocations;
inline constexpr uint32_t kSlotCount = 2 * kFirstPatchSlot;
inline uint32_t location_of(uint32_t slot) { return slot % kFirstPatchSlot / 4; }

/// What the decorations of a leaf, and of everything around it, come to.
enum class Qualifier : uint16_t {
  Flat = 1 << 0,
  NoPerspective = 1 << 1,
  Centroid = 1 << 2,
  Sample = 1 << 3,
  Patch = 1 << 4,
  PerPrimitive = 1 << 5,
  Invariant = 1 << 6,
  Relaxed = 1 << 7,
  /// A fragment shader reads it at each vertex.
  PerVertex = 1 << 8,
  /// By transform feedback.
  Captured = 1 << 9,
  /// It belongs to a geometry stream other than the first.
  LaterStream = 1 << 10,
  /// Pass-through, per-view or per-task data.
  VendorLayout = 1 << 11,
  Unknown = 1 << 12,
};
using Qualifiers = BitMask<Qualifier>;

/// A scalar or a vector of a varying, or the whole of a built-in.
struct Leaf {
  Place place;
  ir::Value type;
  Qualifiers qualifiers;
  /// If it is one, the rest means nothing.
  std::optional<grammar::BuiltIn> built_in;

  /// As GLSL would spell it.
  std::string name;
  uint32_t slot = 0;
  Number number;
  uint32_t lanes = 1;
  /// 1 for the second source of blending.
  uint32_t index = 0;
  /// The outermost array or matrix that holds it, or else its own type. Vulkan matches these.
  ir::Value shape;
  /// Whether it is the first leaf of that.
  bool starts_shape = true;

  uint32_t slots_per_lane() const { return number.width == 64 ? 2 : 1; }
  uint32_t end_slot() const { return slot + lanes * slots_per_lane(); }
  uint32_t location() const { return location_of(slot); }
  uint32_t component() const { return slot % 4; }
  /// A wide vector takes two.
  uint32_t last_location() const { return location_of(end_slot() - 1); }
  bool covers(uint32_t other) const { return other == location() || other == last_location(); }
  /// As a fragment input: Flat unless it is interpolated, and the qualifiers that then matter.
  Qualifiers interpolation() const;
};

/// An Input or Output variable.
struct Port {
  ir::Value variable;
  /// The length of the outer array that has an element for each vertex or primitive, or 0.
  uint32_t vertices = 0;
  /// In the order of members, elements and columns. There is at least one.
  std::vector<Leaf> leaves;
  /// How many Locations it takes is not known until the pipeline is made.
  bool is_unsized = false;

  bool has(Qualifiers qualifiers) const;
};

/// These fail for a varying that breaks Vulkan's rules of layout, or goes past kMaxLocations.
Port describe_port(const Stage& stage, ir::Value variable);
/// In the order in which the entry point lists them.
std::vector<Port> varyings_of(const Stage& stage, grammar::StorageClass storage);
std::vector<Port> built_ins_of(const Stage& stage, grammar::StorageClass storage);
/// Of all the varyings. An unsized one is `Unsupported`.
std::vector<Leaf> leaves_of(const Stage& stage, grammar::StorageClass storage);
/// Fails likewise.
void expect_sized(const Stage& stage, const Port& port);

/// Decorates `variable`, with those of the qualifiers that come before Relaxed, which is a flag.
void place_varying(Stage& stage, ir::Value variable, uint32_t location, uint32_t component = 0,
                   Qualifiers qualifiers = {});
ir::Value add_varying(Stage& stage, grammar::StorageClass storage, ir::Value type,
                      uint32_t location, uint32_t component = 0, Qualifiers qualifiers = {});

/// The Locations that are in use between two stages, so that a new varying can avoid them.
class Locations {
 public:
  Locations() = default;
  Locations(const Stage& stage, grammar::StorageClass storage) { add(stage, storage); }

  void add(const Stage& stage, grammar::StorageClass storage);
  void add(uint32_t location) { taken_.insert(location); }

  bool are_free(uint32_t first, uint32_t count) const;
  /// The start of the lowest gap of that size.
  uint32_t first_free(uint32_t count) const;

 private:
  std::set<uint32_t> taken_;
};

}  // namespace sinter::stage
