#pragma once

#include "pipeline/compile.hpp"

namespace sinter::pipeline {

/// Optimises and links stages that are specialised and lowered, and hoists if `options` ask for it.
Compiled link_stages(std::span<Module> modules, const PipelineOptions& options);

}  // namespace sinter::pipeline
