// Passes chosen by name, in place of the schedule of Module::optimize.
#pragma once

#include <span>
#include <string_view>

#include "sinter/sinter.hpp"

namespace sinter {

/// Runs the named passes in order, and no others. A name is one of `pass_names()`, or of the passes
/// that run only on request, which docs/from-spirv-opt.md lists. Each pass takes from `options`
/// what concerns it. After an error the module must be discarded.
Result<void> run_passes(Module& module, std::span<const std::string_view> names,
                        const Options& options = {});

}  // namespace sinter
