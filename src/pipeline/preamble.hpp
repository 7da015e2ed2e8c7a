#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "preamble/stage.hpp"
#include "sinter/preamble.hpp"

namespace sinter::linker {
struct Boundary;
}

namespace sinter::pipeline {

/// What the linker knows of the last stage's inputs.
struct Varyings {
  std::vector<preamble::Feed> feeds;
  /// Called once that stage reads the block, to drop the outputs that it no longer needs.
  std::function<void()> prune;
};

/// Between the sweeps and packing.
Varyings varyings_across(linker::Boundary& boundary);

std::optional<Preamble> run_preamble(std::span<Module* const> stages,
                                     const PreambleOptions& options, const Options& optimizer,
                                     Varyings varyings = {});

}  // namespace sinter::pipeline
