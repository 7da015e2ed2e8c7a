#pragma once

#include "sinter/state.hpp"

namespace sinter::pipeline {

LoweredState lower_stages(std::span<Module> modules, const PipelineState& state,
                          const Options& options);

}  // namespace sinter::pipeline
