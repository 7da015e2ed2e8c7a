// Optimise and pack the varyings between the stages of a graphics pipeline.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sinter/sinter.hpp"
#include "sinter/stage.hpp"

namespace sinter {

/// Which stages may read each uniform buffer and push constant. A read is moved only to a stage
/// that this allows, so with an empty layout none is.
struct PipelineLayout {
  struct Binding {
    std::uint32_t set = 0;
    std::uint32_t binding = 0;
    /// VkShaderStageFlags.
    std::uint32_t stage_flags = 0;
  };
  struct PushConstantRange {
    std::uint32_t stage_flags = 0;
    std::uint32_t offset = 0;
    std::uint32_t size = 0;
  };

  /// Every stage may read everything.
  bool all = false;
  std::vector<Binding> bindings;
  std::vector<PushConstantRange> push_constant_ranges;
};

struct LinkOptions {
  /// For each stage. `prune_unused` leaves the first stage's inputs alone.
  Options optimizer;
  PipelineLayout layout;
  /// Varyings that cover one of these Locations stay as they are.
  std::vector<std::uint32_t> keep;
  /// If false, the varyings that remain keep their Location and Component.
  bool pack = true;
  /// What messages call each module, such as its file's name.
  std::vector<std::string> labels;
};

/// Consecutive components of one output, which met the same fate.
struct Varying {
  enum class Fate : std::uint32_t {
    /// Nothing reads it, or nothing writes it.
    Removed = SINTER_FATE_REMOVED,
    Constant = SINTER_FATE_CONSTANT,
    /// The consumer now computes it, from uniforms.
    MovedToConsumer = SINTER_FATE_MOVED_TO_CONSUMER,
    /// The producer now runs the code that read it, and passes on the result instead.
    MovedToProducer = SINTER_FATE_MOVED_TO_PRODUCER,
    /// It equals another, which the consumer now reads instead.
    Merged = SINTER_FATE_MERGED,
    Packed = SINTER_FATE_PACKED,
    /// It stays where it was, for `reason`.
    Kept = SINTER_FATE_KEPT,
  };
  struct Slot {
    std::uint32_t location = 0;
    std::uint32_t component = 0;
  };

  /// Such as "light.colour.xy". Empty if the producer has no names.
  std::string name;
  /// Absent for the result of code that was moved to the producer.
  std::optional<Slot> from;
  /// A 64-bit number counts twice.
  std::uint32_t components = 0;
  Fate fate = Fate::Kept;
  /// Where it is now, if anywhere.
  std::optional<Slot> to;
  /// It is equal at every vertex of a primitive, and is no longer interpolated.
  bool made_flat = false;
  std::string reason;
};

/// What became of the varyings between two adjacent stages.
struct LinkedInterface {
  ShaderStage producer = ShaderStage::Vertex;
  ShaderStage consumer = ShaderStage::Fragment;
  /// The Locations that the producer's outputs occupy.
  std::uint32_t locations_before = 0;
  std::uint32_t locations_after = 0;
  std::vector<Varying> varyings;
};

/// Optimises consecutive stages of one pipeline, given in any order, which from then on work only
/// with each other. Each module must have one entry point. The first stage's inputs, the last one's
/// outputs, what fixed functions read and transform feedback do not change.
///
/// Stages that do not fit together are `InvalidInput`. After an error, discard the modules.
Result<std::vector<LinkedInterface>> link(std::span<Module> stages,
                                          const LinkOptions& options = {});

}  // namespace sinter

#include "sinter/detail/link.hpp"
