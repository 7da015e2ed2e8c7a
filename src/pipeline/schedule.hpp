#pragma once

#include "ir/module.hpp"
#include "sinter/sinter.hpp"

namespace sinter::pipeline {

/// Runs the passes that `options` call for on `ir`, which `handle` holds.
void run_schedule(ir::Module& ir, const Module& handle, const Options& options);

}  // namespace sinter::pipeline
