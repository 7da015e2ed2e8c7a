#pragma once

#include "sinter/preamble.hpp"

namespace sinter::pipeline {

/// It hoists too, unless `preamble` is null.
LinkedWithPreamble link_stages(std::span<Module> modules, const LinkOptions& options,
                               const PreambleOptions* preamble);

}  // namespace sinter::pipeline
