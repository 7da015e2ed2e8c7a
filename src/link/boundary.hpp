// The varyings between two adjacent stages.
//
// While they are being optimised, each 16- or 32-bit scalar has an Input and an Output variable of
// its own, an array if there is a value for each vertex. So every load and store names its slot,
// and the ordinary passes can run between the linker's steps.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "ir/builder.hpp"
#include "sinter/link.hpp"
#include "stage/accesses.hpp"

namespace sinter::linker {

using namespace stage;
using Fate = Varying::Fate;

inline constexpr std::string_view kHasInitializer = "it has an initializer";

/// A varying, and what the linker may do to it.
struct LinkedPort : Port {
  /// Why it cannot be taken apart. Empty if it can.
  std::string_view obstacle = {};
  /// It stays even if nothing reads it.
  bool is_pinned = false;
  /// These two are known once it has been judged.
  Usage usage = {};
  bool is_dropped = false;

  bool is_kept() const { return !is_dropped && !obstacle.empty(); }
  bool is_split() const { return !is_dropped && obstacle.empty(); }
  void pin(std::string_view reason) {
    if (!is_pinned) obstacle = reason;
    is_pinned = true;
  }
};

/// A scalar as one of the two stages has it.
struct End {
  /// Null if the stage does not have it, or no longer.
  ir::Value variable;
  /// As in Port.
  uint32_t vertices = 0;
  /// What it was declared as. Null for the result of moved code.
  const Leaf* leaf = nullptr;
};

struct Scalar {
  /// Where it was declared. The result of moved code takes over the slot of one of its inputs.
  uint32_t slot = 0;
  /// Half of a 64-bit number is a uint.
  Number number;
  /// Those that matter: Flat is set on whatever a fragment shader does not interpolate, and no
  /// interpolation is for any other stage.
  Qualifiers qualifiers;
  End output;
  End input;
  /// Scalars with the same number here belong to one vector.
  uint32_t vector = 0;

  /// It is equal at every vertex of a primitive.
  bool is_convergent = false;
  /// It is the one input with Sample that stays, as that turns on sample shading.
  bool is_anchor = false;
  bool made_flat = false;
  Fate fate = Fate::Packed;
  std::string_view reason;
  /// The index of the scalar that it was merged with.
  uint32_t twin = 0;
  /// The slot that packing gave it. Two 16-bit scalars may share one.
  std::optional<uint32_t> destination;

  /// Whether it may be either flat or interpolated in any way.
  bool is_flexible() const { return is_convergent && !qualifiers.has(Qualifier::Flat); }
};

struct Boundary {
  Boundary(Stage& first, Stage& second);

  /// Reads `outputs` and `inputs` from the stages.
  void describe();
  bool has_unsized_port() const;
  /// Pins the ports that cover one of these Locations, or all if any is unsized.
  void pin_ports(std::span<const uint32_t> keep);

  /// Either tessellation stage may give the modes of both.
  bool has_mode(grammar::ExecutionMode mode) const {
    return producer.has_mode(mode) || consumer.has_mode(mode);
  }
  bool is_interpolated(const Scalar& scalar) const {
    return consumer.kind() == ShaderStage::Fragment && !scalar.qualifiers.has(Qualifier::Flat);
  }
  /// Whether each vertex that the consumer's primitive has is one invocation's only result.
  bool is_vertex_to_fragment() const {
    return consumer.kind() == ShaderStage::Fragment &&
           (producer.kind() == ShaderStage::Vertex ||
            producer.kind() == ShaderStage::TessellationEvaluation);
  }
  /// Moving code or dropping interpolation changes rounding, and float modes belong to one stage.
  bool may_change_rounding() const {
    return !consumer.module().features.has(ir::Feature::ExactFloats) &&
           !producer.module().features.has(ir::Feature::FloatControls);
  }

  Stage& producer;
  Stage& consumer;
  /// As they were declared, in the order of their slots.
  std::vector<LinkedPort> outputs;
  std::vector<LinkedPort> inputs;
  /// Of the outputs, in order, and then the results of moved code.
  std::vector<Scalar> scalars;
};

/// Gives `end` a variable for `lanes` numbers.
void declare_end(Stage& stage, grammar::StorageClass storage, End& end, Number number,
                 uint32_t lanes = 1);

/// One instruction's use of a scalar's variable.
struct Use {
  ir::Value inst;
  ir::Value vertex;
  /// Uses with the same number here are all loads or all stores, with nothing between them that
  /// could tell their order: no branch, barrier, emit or call.
  uint32_t run = 0;
  /// Grows in program order.
  uint32_t position = 0;
};

/// The uses of every scalar in one of the two stages, as they were when it was made.
class Traffic {
 public:
  Traffic(const Boundary& boundary, End Scalar::*side);

  std::span<const Use> stores(size_t scalar) const { return list(scalar, Stores); }
  /// With the interpolations.
  std::span<const Use> loads(size_t scalar) const { return list(scalar, Loads); }
  bool is_interpolated_at(size_t scalar) const;
  /// Whether each store to one has its counterpart in the other, in the same run and vertex.
  bool are_stored_together(size_t a, size_t b) const;

  /// Removes a scalar's variable and whatever still uses it. Its loads become undefined.
  void erase(size_t scalar, End& end) const;

 private:
  enum Kind : uint32_t { Stores, Loads, Chains, kKindCount };

  std::span<const Use> list(size_t scalar, Kind kind) const {
    const size_t key = scalar * kKindCount + kind;
    return std::span(uses_).subspan(starts_[key], starts_[key + 1] - starts_[key]);
  }

  ir::Module& module_;
  /// By scalar, then kind, then position.
  std::vector<Use> uses_;
  std::vector<uint32_t> starts_;
};

/// What a sweep over a boundary looks at.
struct Survey {
  explicit Survey(Boundary& surveyed)
      : boundary(surveyed), outputs(surveyed, &Scalar::output), inputs(surveyed, &Scalar::input) {}

  /// Takes a scalar from the consumer, and from the producer too unless that reads it back.
  void retire(size_t scalar, Fate fate);

  Boundary& boundary;
  Traffic outputs;
  Traffic inputs;
};

}  // namespace sinter::linker
