// Take the stages of a pipeline through all of Sinter's steps, in the right order, with one call.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sinter/preamble.hpp"
#include "sinter/state.hpp"

namespace sinter {

struct StageOptions {
  /// What messages call the module, such as its file's name.
  std::string label;
  /// As in the stage's VkSpecializationInfo: a value for a constant that it lacks is passed over.
  /// These win over the values that all stages share.
  std::vector<Specialization> specializations;
  /// Passes to run once it is specialised and before any other step, named as for `run_passes`.
  std::vector<std::string> passes;
};

struct PipelineOptions {
  /// For every stage. Each of its `specializations` goes to the stages that have the constant, and
  /// it is an error if none has, unless `ignore_missing` is set. So do its `uniforms`.
  Options optimizer;
  /// In the order of the modules. It may be shorter.
  std::vector<StageOptions> stages;
  /// State to lower, and what messages call it.
  std::optional<PipelineState> state;
  std::string state_label;
  /// Link the stages, which from then on work only with each other. The next three are for this,
  /// and are those of `LinkOptions`.
  bool link = false;
  PipelineLayout layout;
  std::vector<std::uint32_t> keep;
  bool pack = true;
  /// Hoist a preamble, which the stages share.
  std::optional<PreambleOptions> preamble;
};

/// What a step that was not asked for would give is empty.
struct CompiledPipeline {
  LoweredState lowered;
  std::vector<LinkedInterface> interfaces;
  /// Absent, too, if nothing is worth hoisting.
  std::optional<Preamble> preamble;
};

/// Specialises, optimises, lowers, links and hoists one shader, or the stages of one pipeline in
/// any order. `lower`, `link` and `hoist_preamble` say what each of those steps needs. After an
/// error, discard the modules.
Result<CompiledPipeline> compile(std::span<Module> stages, const PipelineOptions& options = {});

}  // namespace sinter

#include "sinter/detail/pipeline.hpp"
