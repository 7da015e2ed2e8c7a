#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "pipeline/module.hpp"
#include "preamble/donor.hpp"
#include "preamble/duties.hpp"
#include "sinter/preamble.hpp"

namespace sinter::linker {
struct Boundary;
}

namespace sinter::pipeline {

/// What the linker knows of the last stage's inputs.
struct Varyings {
  std::function<std::vector<preamble::Feed>()> find_feeds;
  /// Drops the outputs that it no longer needs.
  std::function<void()> prune;
};

/// Between the sweeps and packing.
Varyings varyings_across(linker::Boundary& boundary);

struct Hoisted {
  preamble::Summary summary;
  std::unique_ptr<SinterModule> shader;
};

/// Nothing if nothing is worth hoisting.
std::optional<Hoisted> run_preamble(std::span<Module* const> stages, const PreambleOptions& options,
                                    const Options& optimizer, const Varyings& varyings = {});

}  // namespace sinter::pipeline
