// The JSON that `sinter link` reads and writes.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "sinter/link.hpp"

namespace sinter::cli {

/// An error names the key at fault.
Result<PipelineLayout> parse_layout(std::string_view text);

std::string to_json(std::span<const LinkedInterface> interfaces);

}  // namespace sinter::cli
