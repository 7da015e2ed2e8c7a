#pragma once

#include <optional>
#include <span>
#include <vector>

#include "pipeline/preamble.hpp"
#include "sinter/pipeline.hpp"

namespace sinter::pipeline {

/// As the API's CompiledPipeline.
struct Compiled {
  LoweredState lowered;
  std::vector<LinkedInterface> interfaces;
  std::optional<Hoisted> preamble;
};

Compiled compile_stages(std::span<Module> modules, PipelineOptions options);

}  // namespace sinter::pipeline
