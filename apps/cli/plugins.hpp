#pragma once

#include "sinter/result.hpp"

namespace sinter::cli {

/// Finds `symbol` in one of the shared objects that are built and installed with the programs.
Result<void*> load_plugin(const char* file_name, const char* symbol);

}  // namespace sinter::cli
