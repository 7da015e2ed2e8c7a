// --report FILE.html
#pragma once

#include <span>
#include <string>

#include "cli/report/history.hpp"
#include "sinter/link.hpp"

namespace sinter::cli {

/// Writes one page that needs no other file, and has no script. Does nothing without a path.
Result<void> write_report(const std::string& path, std::span<const History> modules,
                          std::span<const LinkedInterface> interfaces = {});

}  // namespace sinter::cli
