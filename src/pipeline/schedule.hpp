#pragma once

#include "ir/module.hpp"
#include "sinter/sinter.hpp"

namespace sinter::pipeline {

/// Whether the caller holds Values and RegionIds that must stay good.
enum class Handles { Stay, MayChange };

/// Runs the passes that `options` call for on `ir`, which `handle` holds.
void run_schedule(ir::Module& ir, const Module& handle, const Options& options,
                  Handles handles = Handles::Stay);

/// Runs the named passes alone, as a schedule would.
void run_passes(ir::Module& ir, const Module& handle, const Options& options,
                List<std::string_view> names);

/// As `run_passes`, for names that the user gave.
void run_named_passes(Module& module, const Options& options, List<std::string_view> names);

}  // namespace sinter::pipeline
